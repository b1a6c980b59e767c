"""The Python interface of word2gauss, over the same engine as `train_gauss`."""
