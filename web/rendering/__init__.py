"""Templates, translations, and the caches that keep them quick."""
