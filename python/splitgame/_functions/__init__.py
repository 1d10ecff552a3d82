"""Users' functions as formulas: the reader, the form that it leaves, and what runs that form."""
