"""The screen: a tiny network that rules out most sentences before the encoder, its audit, and its training."""
