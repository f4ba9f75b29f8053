"""Pretrained encoders as evidence: their vectors, and a probe that reads syntax from them."""
