"""The games: each with its rules, its methods and the owner of its C solver."""
