"""With this folder on its path, Python finds none of the packages that only LUSR's extras bring."""

import sys
from importlib.machinery import PathFinder

ABSENT = {"torch", "transformers", "peft", "accelerate", "sentence_transformers", "pyarrow", "ray"}


class PlainFinder(PathFinder):
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        return None if name in ABSENT else super().find_spec(name, path, target)


sys.meta_path[sys.meta_path.index(PathFinder)] = PlainFinder
