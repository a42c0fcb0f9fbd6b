"""The commands: thin shells over the Python functions. Nothing slow is imported until needed."""
