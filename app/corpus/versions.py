"""What made a run, as digests. A release number would not tell two checkouts apart."""

import hashlib
import os
import platform
import shutil
import subprocess
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec

from warplog.engine.session import chosen_engine
from warplog.rulebook.ruleset import Ruleset

_READERS = ("ir", "extract")
_LAYERS = (*_READERS, "engine", "rules", "transforms")


def tool_versions() -> dict[str, str]:
    packages = {name: version(name) for name in ("warplog", "llvmlite", "duckdb", "pyarrow")}
    return packages | {"python": platform.python_version()}


def digest(*content: object) -> str:
    return hashlib.sha256(ascii(content).encode()).hexdigest()


@cache
def extractor_digest() -> str:
    """Of what turns a file into facts."""
    return digest(version("llvmlite"), *(_code(f"warplog.{layer}") for layer in _READERS))


@cache
def release_digest() -> str:
    """Of what turns a file into results: that, the engine, the shipped rules and the code around them."""
    code = map(_code, ("warplog", "warplog.engine", "warplog.rules"))
    return digest(extractor_digest(), version("duckdb"), version("pyarrow"), *code)


def evaluator(rules: Ruleset, engine: str | None) -> dict[str, str]:
    """All that an answer depends on, beside the user's own files. Every worker must have the same."""
    engine = chosen_engine(engine)
    may_use_souffle = engine != "embedded" and bool(engine or rules.program.unsupported)
    return {
        "release of warplog, llvmlite, DuckDB or Arrow": release_digest(),
        "engine (see WARPLOG_ENGINE)": engine or "embedded",
        "Soufflé": _souffle_version() if may_use_souffle else "",
    }


def _souffle_version() -> str:
    """It includes the size of a word."""
    program = shutil.which("souffle")
    return digest(subprocess.run([program, "--version"], capture_output=True).stdout) if program else ""


def _code(package: str) -> str:
    spec = find_spec(package)
    assert spec and spec.origin
    root, found = os.path.dirname(spec.origin), hashlib.sha256()
    for folder, folders, names in os.walk(root):
        # Once installed, the other layers are folders of `warplog`.
        others = _LAYERS if (package, folder) == ("warplog", root) else ()
        folders[:] = sorted(set(folders).difference(others, ["__pycache__"]))
        for name in sorted(name for name in names if name.endswith((".py", ".json", ".dl", ".lark"))):
            with open(os.path.join(folder, name), "rb", buffering=0) as file:
                found.update(file.read())
    return found.hexdigest()
