"""Sets a Raspberry Pi up as a table. It runs before anything is installed, so it uses the standard library alone."""
