"""A proved rule, written out: for a student, for Lean and for Walnut."""
