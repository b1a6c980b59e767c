"""Gaussian embeddings (Vilnis and McCallum, 2015): energies, training and the model."""
