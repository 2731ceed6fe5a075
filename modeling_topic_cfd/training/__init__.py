"""CausalTrainer and everything that a training run needs."""
