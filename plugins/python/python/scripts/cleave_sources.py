"""Finds a user's class, and names the code that it depends on."""

from __future__ import annotations

import ast
import difflib
import functools
import hashlib
import importlib
import importlib.util
import sys
import sysconfig
import types
from collections.abc import Iterable
from pathlib import Path

from cleave_channel import Refusal, missing_module


def guess(typed: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(typed, list(known), 1)
    return f"did you mean '{close[0]}'?" if close else ""


@functools.cache
def source_of(file: Path) -> bytes:
    """As it was first read, so that what runs is what was hashed."""
    return file.read_bytes()


@functools.cache
def module_in(file: Path) -> types.ModuleType:
    # As for a script, its folder comes first, but `if __name__ == "__main__"` stays false.
    sys.path.insert(0, str(file.parent))
    taken = file.stem in sys.modules or is_standard(file.stem)
    module = types.ModuleType(f"cleave_file_{len(sys.modules)}" if taken else file.stem)
    module.__file__ = str(file)
    module.__spec__ = importlib.util.spec_from_file_location(module.__name__, file)
    sys.modules[module.__name__] = module
    exec(compile(source_of(file), file, "exec", dont_inherit=True), module.__dict__)
    return module


def find_class(name: str, file: str | None) -> type:
    module_name, _, class_name = name.rpartition(".")
    try:
        if file is not None:
            module, class_name = module_in(Path(file).resolve()), name
        elif module_name:
            module = importlib.import_module(module_name)
        else:
            raise Refusal(
                f"the class '{name}' has no module", "name it as in sklearn.svm.SVC, or give its `file`"
            )
    except ModuleNotFoundError as error:
        if error.name is not None and "." in error.name:
            raise Refusal(f"there is no module '{error.name}'", "check its spelling") from None
        raise missing_module(error.name or module_name) from None
    found = getattr(module, class_name, None)
    if not isinstance(found, type):
        raise Refusal(f"{file or module_name} has no class '{class_name}'", guess(class_name, dir(module)))
    return found


def is_standard(module: str) -> bool:
    standard = Path(sysconfig.get_path("stdlib"))
    return module in sys.builtin_module_names or any(
        (standard / (module + end)).exists() for end in ("", ".py")
    )


def imported_by(file: Path) -> set[str]:
    names = set()
    for node in ast.walk(ast.parse(source_of(file))):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.level == 0 and node.module:
            names.add(node.module)
    return {name.partition(".")[0] for name in names}


class Identity:
    """The version of each installed package, and the content of all other code, that some code imports.

    It reads the imports from the sources: what happens to be loaded depends on the methods that ran before.
    """

    def __init__(self) -> None:
        self.digest = hashlib.sha256(sys.version.encode())
        self.seen: set[str] = set()

    def add_file(self, file: Path) -> None:
        self.digest.update(hashlib.sha256(source_of(file)).digest())
        try:
            names = imported_by(file) if file.suffix == ".py" else set()
        except SyntaxError:  # in a part of a package that is never imported
            return
        for name in sorted(names):
            self.add_package(name)

    def add_package(self, name: str) -> None:
        if name in self.seen or name == "__main__" or is_standard(name):
            return
        self.seen.add(name)
        spec = importlib.util.find_spec(name) if name not in sys.modules else sys.modules[name].__spec__
        if spec is None:
            return
        folders = [Path(folder) for folder in spec.submodule_search_locations or []]
        places = folders or [Path(spec.origin or "")]
        if {"site-packages", "dist-packages"} & set(places[0].parts) and (version := installed_version(name)):
            self.digest.update(f"{name} {version};".encode())
            return
        for file in (
            sorted(file for folder in folders for file in folder.rglob("*.py")) if folders else places
        ):
            if file.is_file():
                self.add_file(file)


def installed_version(name: str) -> str:
    try:
        return str(getattr(importlib.import_module(name), "__version__", ""))
    except ImportError:
        return "broken"


@functools.cache
def identity_of(classes: tuple[tuple[str, str | None], ...]) -> str:
    """`classes` holds the name and file of each."""
    identity = Identity()
    for script in sorted(Path(__file__).parent.glob("*.py")):
        identity.digest.update(source_of(script))
    identity.add_package("numpy")
    for name, file in classes:
        if file is None:
            identity.add_package(name.partition(".")[0])
        else:
            identity.add_file(Path(file).resolve())
    return identity.digest.hexdigest()
