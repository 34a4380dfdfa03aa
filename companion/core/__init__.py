"""What a game must provide, and a match of one. No input or output."""
