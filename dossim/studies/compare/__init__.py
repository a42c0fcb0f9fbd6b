"""The study `compare`: what a house rule changes."""
