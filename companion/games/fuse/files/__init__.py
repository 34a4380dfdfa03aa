"""The owner's own cards: a deck to print, and the cards of a box."""
