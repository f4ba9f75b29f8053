"""Where a person's labels disagree with each other, or with what the model learns from the rest."""
