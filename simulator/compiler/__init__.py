"""Compiling Python to machine code. No other package imports numba or llvmlite."""
