"""The files that the commands leave for people: which may be replaced, and how tables are written."""
