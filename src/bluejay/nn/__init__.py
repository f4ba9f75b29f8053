"""Neural networks, their layers and gradients, and an optimizer."""
