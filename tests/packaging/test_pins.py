import importlib.metadata
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tooling.pins import pins
from tooling.project import ROOT


def pinned(*groups, **machine):
    """Name to version, for the pins that apply to this machine or to the one described."""
    requirements = [Requirement(pin) for pin in pins(*groups)]
    applying = [each for each in requirements if not each.marker or each.marker.evaluate(machine)]
    assert all([spec.operator for spec in each.specifier] == ["=="] for each in applying)
    versions = {canonicalize_name(each.name): next(iter(each.specifier)).version for each in applying}
    assert len(versions) == len(applying), "a package is pinned twice"
    return versions


@pytest.mark.parametrize("python", ["3.14", "3.15"])
@pytest.mark.parametrize("system", ["linux", "win32", "darwin"])
def test_every_dependency_has_one_pin_within_its_range(python, system):
    machine = {"python_version": python, "sys_platform": system}
    runtime = pinned(**machine)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    for dependency in map(Requirement, project["dependencies"]):
        assert runtime[canonicalize_name(dependency.name)] in dependency.specifier
    assert runtime.items() <= pinned("test", "check", "package", **machine).items()


@pytest.mark.parametrize("groups", [(), ("test",)])
def test_the_pins_include_all_that_they_depend_on(groups):
    versions = pinned(*groups)
    for name in versions:
        for needed in map(Requirement, importlib.metadata.requires(name) or []):
            if not needed.marker or needed.marker.evaluate({"extra": ""}):
                assert canonicalize_name(needed.name) in versions, f"{name} needs {needed}"


def test_running_the_app_installs_no_test_library():
    assert not {"pytest", "scipy", "mypy", "pyinstaller"} & pinned().keys()
