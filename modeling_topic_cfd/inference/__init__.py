"""Using a trained model: detection, explanations and export."""
