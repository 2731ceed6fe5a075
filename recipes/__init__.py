"""The recipes of the ready detectors, and their scoring. Run its modules from the repository's root."""
