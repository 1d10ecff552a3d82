"""Subtraction, octal and take-and-break games."""
