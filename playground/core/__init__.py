"""Networks, their arithmetic and their training: numpy and the standard library only."""
