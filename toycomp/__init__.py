"""Learn MLIR's dialect conversion, and get unstuck in it."""
