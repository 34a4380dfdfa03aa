"""What the commands offer for this game."""
