"""Grids of runs, their result files, and the tables that compare them."""
