"""Runs a student's code under limits, in this process or in a child.

A child imports this package by itself, not through splitgame, so that it starts without NumPy.
Nothing here may import anything but the standard library and its neighbours.
"""
