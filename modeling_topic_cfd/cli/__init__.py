"""The `topic-cfd` command: parsing and printing only."""
