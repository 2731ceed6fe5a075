"""Labelled data sets: the user's, the named ones and the Hub's, as the splits of a run."""
