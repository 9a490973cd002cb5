import os

# ONNX Runtime uploads telemetry unless this is set before it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"


class ModelError(Exception):
    """A model is missing or can't be used."""
