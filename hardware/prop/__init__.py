"""The Nano in the prop: finding it, talking to it and flashing it."""
