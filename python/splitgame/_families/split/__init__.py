"""The split game and its variants."""
