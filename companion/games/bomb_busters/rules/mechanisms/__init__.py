"""The special rules of the later missions. Each has its words in `pages/templates/mechanisms`, under its name."""
