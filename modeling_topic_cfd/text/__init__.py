"""Sentences and words, in any language."""
