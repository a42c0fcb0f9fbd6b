"""Internal: statistics, findings, charts and pages, made from saved results alone."""
