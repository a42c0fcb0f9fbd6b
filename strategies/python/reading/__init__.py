"""Reading a user's function: its syntax, a copy of all that it refers to, and its fingerprint."""
