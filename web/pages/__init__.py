"""A blueprint for each page. A game's own are in its folder."""
