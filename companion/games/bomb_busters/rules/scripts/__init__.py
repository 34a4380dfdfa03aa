"""The modes of the mechanism `clock` that have timed events."""
