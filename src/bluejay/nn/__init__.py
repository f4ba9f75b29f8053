"""Layers of neural networks, their gradients, and an optimizer."""
