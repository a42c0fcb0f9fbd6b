"""Ways to show a page or a game. Import only the one you need: the HTML view is slow to load."""
