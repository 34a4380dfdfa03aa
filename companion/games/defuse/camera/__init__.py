"""How scenes become moves."""
