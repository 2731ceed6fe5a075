"""Building the models that read and group wishes."""
