"""Hunch, a fifth game that is no part of the product. docs/develop/adding-a-game.md walks through it."""
