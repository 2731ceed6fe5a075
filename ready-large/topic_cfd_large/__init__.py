"""The weights of topic-cfd's detector ready:large, which are for non-commercial use only."""
