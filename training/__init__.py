"""Training and evaluation of the extractor. Nothing here is shipped."""
