"""What the engine notes as it plays: counters for the statistics, and a log for replays."""
