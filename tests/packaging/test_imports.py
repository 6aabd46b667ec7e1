"""The rule that import-linter cannot state: the public calls sit on top, so nothing inside may use them."""

import ast
from importlib.util import resolve_name

import pytest

from tooling.contents import app_modules
from tooling.project import ROOT


def uses_public_calls(source, package):
    modules = app_modules()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import) and any(alias.name == "playground" for alias in node.names):
            return True
        if isinstance(node, ast.ImportFrom):
            origin = resolve_name("." * node.level + (node.module or ""), package)
            if origin == "playground" and any(
                f"{origin}.{alias.name}" not in modules for alias in node.names
            ):
                return True
    return False


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("import playground", True),
        ("def f():\n    from playground import dense", True),
        ("from .. import dense", True),
        ("from playground import core", False),
        ("from playground.core import errors", False),
    ],
)
def test_the_rule_itself(source, expected):
    assert uses_public_calls(source, "playground.gui") is expected


def test_nothing_inside_the_package_imports_the_public_calls():
    offenders = [
        file
        for file in (ROOT / "playground").rglob("*.py")
        if uses_public_calls(file.read_bytes(), ".".join(file.parent.relative_to(ROOT).parts))
    ]
    assert offenders == []
