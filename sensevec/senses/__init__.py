"""Senses from their words and their contexts, and choosing among them in a sentence."""
