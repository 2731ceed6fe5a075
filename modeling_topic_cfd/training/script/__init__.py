"""run_cfd.py: its options, its output folder, and the run from data to predictions."""
