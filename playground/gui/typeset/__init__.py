"""Setting arithmetic in type, for the screen and for paper. Users' names are only ever painted as text."""
