"""What all studies share: a plan, playing it into its folder, and its result."""
