"""CausalTrainer and what it needs."""
