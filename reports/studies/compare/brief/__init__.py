"""The brief: a comparison on one printed page, for someone who has to choose a candidate."""
