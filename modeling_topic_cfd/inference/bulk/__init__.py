"""Detection over whole files, with resuming and several processes."""
