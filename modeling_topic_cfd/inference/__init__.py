"""Detector: batching, engines and conversion."""
