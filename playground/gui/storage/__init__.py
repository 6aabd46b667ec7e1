"""Opening, saving and keeping a window's document."""
