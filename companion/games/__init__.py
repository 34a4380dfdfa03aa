"""A folder for each game. Nothing is imported here, so that the bots' process need not load OpenCV."""
