"""The files of a packed detector."""

SETTINGS_FILE = "detector.json"
WEIGHTS_FILE = "detector.safetensors"
