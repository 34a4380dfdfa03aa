"""What the games' followers share."""
