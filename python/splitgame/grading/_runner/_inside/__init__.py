"""What runs beside a student's code, in whichever process that is.

A child imports this package by itself, not through splitgame, so that it starts without NumPy.
Nothing here may import anything but the standard library, its neighbours, and the two small
libraries that confine a process.
"""
