"""Fitting a prior to treebanks. Only `bluejay prior` needs this."""
