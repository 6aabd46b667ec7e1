"""A PDF of a network's working, with blanks and an answer key."""
