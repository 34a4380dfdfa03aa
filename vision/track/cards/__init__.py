"""Playing cards, and cards that are known by their pictures."""
