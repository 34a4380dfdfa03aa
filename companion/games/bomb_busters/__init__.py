"""Bomb Busters: a team cuts pairs of hidden wires before the detonator reaches the skull."""
