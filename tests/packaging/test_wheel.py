import os
import subprocess
import sys
import zipfile

import pytest

from tooling.project import RESOURCES, ROOT


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The wheel, unpacked far from the checkout."""
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site")
    return folder / "site"


def files_under(folder):
    return {file.relative_to(folder) for file in folder.rglob("*") if file.is_file()}


def test_the_wheel_holds_every_resource_and_nothing_but_the_package(installed):
    assert files_under(installed / "playground" / "_resources") == files_under(RESOURCES)
    assert [path.name for path in installed.iterdir() if path.suffix != ".dist-info"] == ["playground"]


def test_the_wheel_runs_outside_the_checkout(installed, tmp_path):
    def python(*arguments):
        variables = {**os.environ, "PYTHONPATH": str(installed)}
        return subprocess.check_output([sys.executable, *arguments], cwd=tmp_path, env=variables, text=True)

    assert python("-c", "import playground; print(playground.__file__)").startswith(str(installed))
    assert "penguins\t" in python("-m", "playground", "examples")
    python("-m", "playground", "export", "penguins", "penguins.png")
    assert (tmp_path / "penguins.png").read_bytes().startswith(b"\x89PNG")
