"""Files and text, in and out. No Qt."""
