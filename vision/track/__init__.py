"""Frames in, a `Scene` out."""
