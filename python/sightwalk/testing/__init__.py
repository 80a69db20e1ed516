"""Hypothesis strategies for testing variants of the algorithms."""
