"""What a study is once it is played: its `Result`, the files drawn from it, and its identity."""
