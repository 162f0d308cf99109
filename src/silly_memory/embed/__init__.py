"""Turning text into vectors: the tokenizer, the encoders and their weights."""
