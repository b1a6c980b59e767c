"""The scripts that a gensim user would write.

iterable|corpus_file CORPUS OUTPUT.vec SETTINGS_AS_JSON   (FastText if they have "bucket")
neighbors VECTORS WORD
score VECTORS DATASET
"""

import json
import sys

from gensim.models import FastText, KeyedVectors, Word2Vec
from gensim.models.word2vec import LineSentence

match sys.argv[1:]:
    case "iterable" | "corpus_file" as feed, corpus, output, settings:
        settings = json.loads(settings)
        text = {"sentences": LineSentence(corpus)} if feed == "iterable" else {feed: corpus}
        model = (FastText if "bucket" in settings else Word2Vec)(**text, **settings)
        model.wv.save_word2vec_format(output)
    case "neighbors", vectors, word:
        nearest = KeyedVectors.load_word2vec_format(vectors).most_similar(word)
        print(json.dumps([token for token, _ in nearest]))
    case "score", vectors, dataset:
        print(KeyedVectors.load_word2vec_format(vectors).evaluate_word_pairs(dataset)[1].statistic)
