"""MLIR's ready-made patterns, which change the types of an op and leave its meaning alone."""
