"""The screen: a tiny network that rules out most sentences, so that the encoder need not read them."""
