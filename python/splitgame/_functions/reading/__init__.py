"""Runs a function on piles that are not known, and so finds its form. `reader.py` is the way in."""
