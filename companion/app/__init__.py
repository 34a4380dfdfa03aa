"""Wires table, camera, hardware and pages together."""
