"""From settings to a trained model to an annotated corpus."""
