"""Kernels, lattices, the objective and its optimizers, and the chain and tree models."""
