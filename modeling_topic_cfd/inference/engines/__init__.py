"""The ways of running a model, and the conversion that the ONNX ones need."""
