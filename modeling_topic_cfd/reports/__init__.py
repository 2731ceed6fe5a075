"""Self-contained HTML pages about a detection output or a training run."""
