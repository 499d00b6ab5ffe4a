"""Explains other people's IR, logs and pipelines."""
