"""Internal: built-in strategies, strategy files, plug-ins, search and tuning."""
