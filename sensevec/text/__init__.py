"""Training text as a vocabulary and token ids, for both trainers."""
