"""Grouping the finds by what is wished for, and ranking the groups."""
