"""The scripts that a gensim user would write.

train CORPUS OUTPUT.vec SETTINGS_AS_JSON
neighbors VECTORS WORD
score VECTORS DATASET
"""

import json
import sys

from gensim.models import KeyedVectors, Word2Vec
from gensim.models.word2vec import LineSentence

match sys.argv[1:]:
    case "train", corpus, output, settings:
        Word2Vec(LineSentence(corpus), **json.loads(settings)).wv.save_word2vec_format(output)
    case "neighbors", vectors, word:
        nearest = KeyedVectors.load_word2vec_format(vectors).most_similar(word)
        print(json.dumps([token for token, _ in nearest]))
    case "score", vectors, dataset:
        print(KeyedVectors.load_word2vec_format(vectors).evaluate_word_pairs(dataset)[1].statistic)
