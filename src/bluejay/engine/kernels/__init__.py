"""Compiled loops on flat arrays. Only this package imports numba."""
