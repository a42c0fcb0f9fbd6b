"""What a study is before it is played: its kind, its checked plan, and when it is to stop."""
