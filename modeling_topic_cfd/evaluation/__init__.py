"""Metrics of classifiers and of topics."""
