"""The files that this package writes and reads back, each defined once."""
