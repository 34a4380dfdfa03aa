"""Bots, odds and debriefs. They run in a process of their own."""
