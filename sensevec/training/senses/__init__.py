"""The sense stage, which follows either trainer.

`sources` says which senses there are, and `descriptions` and `examples` what is known of them.
`stage` brings those together: `means` places senses among the words, and `glossary`, `usage` and
`learning` make the ranker. All of it goes a block of meanings at a time, so that millions fit.
"""
