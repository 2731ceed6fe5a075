"""Detection over whole files: output formats, resuming, and several processes."""
