"""The package declares every library that it imports, at versions that the tests pass with."""

import ast
import importlib.metadata
import sys
import tomllib

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from toys import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
REQUIRED = [Requirement(line) for line in PROJECT["dependencies"]]


def imported():
    for path in [*ROOT.glob("c2v/**/*.py"), *ROOT.glob("pages/*.py")]:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.split(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield node.module.split(".")[0]


def test_every_imported_library_is_declared():
    extras = [Requirement(line) for e in PROJECT["optional-dependencies"].values() for line in e]
    declared = {canonicalize_name(requirement.name) for requirement in REQUIRED + extras}
    homes = importlib.metadata.packages_distributions()
    modules = set(imported()) - sys.stdlib_module_names - {"c2v"}
    assert "torch" in modules
    assert [m for m in modules if declared.isdisjoint(map(canonicalize_name, homes[m]))] == []


def test_requirements_pin_each_dependency_within_its_range():
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    pairs = (line.partition(";")[0].split("==") for line in lines if not line.startswith("#"))
    pins = {Requirement(name).name: version for name, version in pairs}
    assert pins.keys() == {requirement.name for requirement in REQUIRED}
    assert all(pins[requirement.name] in requirement.specifier for requirement in REQUIRED)
