"""What a column of the input means, and how documents are grouped by it."""
