"""The lab: editing, measuring, playing and printing an edition, in a browser."""
