"""The rules that decide where a sentence ends."""
