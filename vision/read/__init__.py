"""One picture in, pieces out."""
