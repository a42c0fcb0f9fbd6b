"""Strategies written in Python: loading, compiling and explaining their errors."""
