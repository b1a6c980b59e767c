import re
from pathlib import Path

import sensevec

# Each may import from itself and from those before it.
LAYERS = """errors arrays progress tokens cells options files parallel memory jit archives wordnet
inventory corpora text gaussian embeddings senses evaluation neighbors plots point word2gauss
gaussian_training __init__ cli __main__"""


def test_imports_run_one_way():
    root, layers = Path(sensevec.__file__).parent, LAYERS.split()
    for path in root.rglob("*.py"):
        own = layers.index(Path(path.relative_to(root).parts[0]).stem)
        for name in re.findall(r"^ *from sensevec\.(\w+)", path.read_text(), re.MULTILINE):
            assert layers.index(name) <= own, f"{path} imports {name}"
