"""Objectives and optimizers. They know the Model protocol and no concrete model."""
