"""Senses from plain text: a word's contexts are clustered, and each cluster is a sense.

`candidates` says which words to try, and `occurrences` samples their places. `contexts` sums each
place up as one direction, `clustering` groups those, and `clues` finds what explains a group;
`splitting` runs those three. `senses` makes tokens and examples of the result, for the sense stage.
"""
