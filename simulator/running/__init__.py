"""Playing many games: tables, chunks, the runner, threads, Dask and replays."""
