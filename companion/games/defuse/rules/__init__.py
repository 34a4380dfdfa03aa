"""The rules. They touch no clock, file or source of chance."""
