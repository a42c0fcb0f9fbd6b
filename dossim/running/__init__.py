"""What all studies share: planning one, playing it into its folder, and its result."""
