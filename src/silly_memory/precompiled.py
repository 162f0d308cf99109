"""Importing our modules straight from their compiled files, which saves a hook a tenth of its time.

Python's own finder lists each folder and compares each compiled file with its source. An installed build never
changes, so the launcher can do without that. Whatever cannot be read here is left to Python.
"""

import marshal
import os
import sys
from _frozen_importlib import ModuleSpec  # `importlib` would cost more than this saves
from _frozen_importlib_external import MAGIC_NUMBER, SourceFileLoader

HEADER_BYTES = 16


class CompiledFinder(SourceFileLoader):
    code: object = None

    def exec_module(self, module: object) -> None:
        exec(self.code, vars(module))  # type: ignore[arg-type]

    @classmethod
    def find_spec(cls, name: str, folders: "list[str] | None", _: object = None) -> "ModuleSpec | None":
        if not folders or not name.startswith("silly_memory."):
            return None
        last = name.rpartition(".")[2]
        for folder, stem in ((folders[0], last), (f"{folders[0]}{os.sep}{last}", "__init__")):
            loader = cls(name, f"{folder}{os.sep}{stem}.py")
            loader.code = _code(f"{folder}{os.sep}__pycache__{os.sep}{stem}.{sys.implementation.cache_tag}.pyc")
            if loader.code:
                spec = ModuleSpec(name, loader, origin=loader.path)
                spec.has_location = True
                spec.cached = ""  # or it would be worked out for each module
                spec.submodule_search_locations = [folder] if stem == "__init__" else None
                return spec
        return None


def _code(path: str) -> object:
    try:
        with open(path, "rb", buffering=0) as file:
            data = file.read()
        return marshal.loads(data[HEADER_BYTES:]) if data.startswith(MAGIC_NUMBER) else None
    except (OSError, EOFError, ValueError, TypeError):
        return None


def use() -> None:
    sys.meta_path.insert(0, CompiledFinder)  # type: ignore[arg-type]
