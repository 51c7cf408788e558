"""Errors, plain words, and reading and writing files."""
