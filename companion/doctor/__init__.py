"""Checks the table before a game night, and says what to do about each fault."""
