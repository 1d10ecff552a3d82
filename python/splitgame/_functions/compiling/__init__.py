"""Turns a form into a program for the core. `compiled.py` is the way in."""
