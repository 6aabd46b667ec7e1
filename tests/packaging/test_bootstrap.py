import os
import subprocess
import sys
import zipfile

import pytest

from tooling import system
from tooling.environment import Environment
from tooling.project import PACKAGING, SetupError

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="System packages are installed on Linux only")


def write_wheel(folder, version):
    with zipfile.ZipFile(folder / f"pebble-{version}-py3-none-any.whl", "w") as wheel:
        wheel.writestr("pebble.py", f"print({version!r})")
        info = f"pebble-{version}.dist-info"
        wheel.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: pebble\nVersion: {version}\n")
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr(f"{info}/RECORD", "")


def test_an_environment_is_made_once_and_follows_its_pins(tmp_path, monkeypatch, capfd):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", tmp_path.as_uri())
    environment = Environment(tmp_path / "élève 1")

    def installed_after(pin):
        environment.install([pin])
        return subprocess.check_output([environment.python, "-m", "pebble"], text=True).strip()

    with pytest.raises(SetupError, match="Could not install the Python packages"):
        environment.install(["pebble==1"])
    write_wheel(tmp_path, "1")
    write_wheel(tmp_path, "2")
    assert [installed_after(f"pebble=={version}") for version in "121"] == ["1", "2", "1"]
    assert capfd.readouterr().out == "", "set-up must not mix with a command's output"

    environment.install(["pebble==1"])
    assert capfd.readouterr() == ("", "")


def test_relative_paths_work_and_a_pupils_own_playground_py_does_no_harm(tmp_path):
    (tmp_path / "playground.py").write_text("raise SystemExit('the wrong playground')")
    hand_over = (
        "import pathlib, sys; from tooling import commands, environment;"
        "here = environment.Environment(pathlib.Path(sys.prefix)); here.python = sys.executable;"
        "sys.exit(commands._become(here, '-m', 'playground', 'export', 'jogging', 'mine.playground'))"
    )
    variables = {**os.environ, "PYTHONPATH": str(PACKAGING)}
    subprocess.run([sys.executable, "-c", hand_over], cwd=tmp_path, env=variables, check=True)
    assert (tmp_path / "mine.playground").exists()


@pytest.mark.parametrize("arguments", [[], ["ran"], ["package", "extra"]])
def test_a_wrong_command_gets_the_usage(arguments):
    command = [sys.executable, "-S", PACKAGING / "bootstrap.py", *arguments]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (2, "")
    assert "run [ARGS]" in result.stderr


@pytest.fixture
def fake_programs(tmp_path, monkeypatch):
    """Make the only programs on the PATH the shell scripts given."""

    def put(**scripts):
        for name, script in scripts.items():
            program = tmp_path / name.replace("_", "-")
            program.write_text(f"#!/bin/sh\n{script}\n")
            program.chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path))

    return put


@linux_only
def test_system_packages_are_named_before_they_are_installed(fake_programs, capfd):
    fake_programs(apt_get='echo "ran apt-get $*"', sudo='"$@"', env='shift; "$@"')
    system.install(["libgl1", "libegl1", "libgl1"])
    notice, update, install = capfd.readouterr().err.splitlines()
    assert notice.startswith("Installing missing system packages")
    assert notice.endswith(": libegl1 libgl1")
    assert update.endswith("update")
    assert install.endswith("install --yes --no-install-recommends libegl1 libgl1")


@linux_only
def test_a_refused_install_says_what_to_ask_for_and_carries_on(fake_programs, capfd):
    fake_programs(apt_get="exit 100", sudo='"$@"', env='shift; "$@"')
    system.install(["libgl1"])
    assert capfd.readouterr().err.endswith("Ask an administrator to run: apt-get install libgl1\n")


@linux_only
def test_without_apt_the_packages_are_only_named(fake_programs, capfd):
    fake_programs()
    system.install(["libgl1"])
    assert capfd.readouterr().err.endswith("under your system's names: libgl1\n")


@linux_only
def test_only_libraries_that_do_not_load_count_as_missing(monkeypatch):
    monkeypatch.setattr(system, "LIBRARIES", {"libm.so.6": "libc6", "libpebble.so.1": "libpebble1"})
    assert system.missing_libraries() == ["libpebble1"]
