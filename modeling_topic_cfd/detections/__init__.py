"""Detections as one table: its fields, how it is written, resumed and read back, and its summary."""
