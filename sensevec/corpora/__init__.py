"""Annotated corpora to training text: a reader for each format, one placement, one writer."""
