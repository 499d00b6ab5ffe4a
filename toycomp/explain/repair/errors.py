class RepairError(ValueError):
    """The pipeline, the input or mlir-opt cannot be used. The message says why, in full."""
