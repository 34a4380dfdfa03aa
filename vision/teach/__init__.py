"""The owner's own pieces: lessons, and the store of what they taught."""
