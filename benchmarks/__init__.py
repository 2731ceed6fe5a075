"""The scripts and results behind the figures in the manual."""
