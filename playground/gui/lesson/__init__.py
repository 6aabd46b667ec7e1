"""Playing, writing, handing out and reviewing lessons."""
