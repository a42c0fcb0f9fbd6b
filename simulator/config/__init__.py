"""Reading what users write: typed values, KEY=VALUE settings, and text and TOML files."""
