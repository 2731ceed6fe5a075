"""Fitting topics and measuring them."""
