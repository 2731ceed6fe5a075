"""Rates with intervals, and the labelled samples that correct them."""
