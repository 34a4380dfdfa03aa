"""The checks of a table, their findings, and the report."""
