"""What a run and a pasted failure share: a def-use graph, its casts, and findings."""
