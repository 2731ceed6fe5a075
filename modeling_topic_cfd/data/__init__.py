"""Users' files and named data sets, read as a stream of texts or as `datasets` objects."""
