"""Users' files of any format, read as rows."""
