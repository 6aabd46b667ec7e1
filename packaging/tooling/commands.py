"""What each of bootstrap.py's commands does."""

import os
import subprocess
import sys
from pathlib import Path

from tooling import system
from tooling.environment import Environment
from tooling.pins import group_pins, pins
from tooling.project import PACKAGING, ROOT, SetupError, say

_LINT_IMPORTS = "from importlinter.cli import lint_imports_command as lint; lint()"


def main(arguments: list[str], usage: str) -> int:
    with_arguments = {"run": run, "test": test, "bench": bench, "tool": tool}
    try:
        match arguments:
            case [name, *rest] if name in with_arguments:
                return with_arguments[name](rest)
            case ["check"]:
                return check()
            case ["package"]:
                return package()
            case ["-h" | "--help"]:
                print(usage)
                return 0
        say(usage)
        return 2
    except (SetupError, OSError) as error:
        say(str(error))
        return 1
    except KeyboardInterrupt:
        return 130


def run(arguments: list[str]) -> int:
    environment = Environment.named("app")
    if sys.platform == "linux":
        # Fonts are a nicety: someone who cannot install them is asked once, not at every start.
        first_time = [] if environment.exists else system.missing_venv() + system.missing_fonts()
        system.install(system.missing_libraries() + first_time)
    environment.install(pins())
    return _become(environment, "-m", "playground", *arguments)


def test(arguments: list[str]) -> int:
    environment = _with_screen("app", "test")
    # Paths count from the caller's folder. With none given, pytest must start at the top to find the tests.
    if not any(os.path.exists(argument.partition("::")[0]) for argument in arguments):  # noqa: PTH110
        os.chdir(ROOT)
    return _become(environment, "-m", "pytest", *arguments)


def bench(arguments: list[str]) -> int:
    return _become(_with_screen("app", "test"), "-m", "tests.benchmarks", *arguments)


def tool(arguments: list[str]) -> int:
    names = sorted(path.stem for path in (ROOT / "tools").glob("[a-z]*"))
    if not arguments or arguments[0] not in names:
        raise SetupError(f"Choose a tool: {', '.join(names)}.")
    return _become(_with_screen("app", "test"), "-m", f"tools.{arguments[0]}", *arguments[1:])


def check() -> int:
    app, imports = Environment.named("app"), Environment.named("imports")
    system.install(system.missing_venv())
    app.install(pins("test", "check"))  # mypy reads scikit-learn for the tools.
    imports.install(group_pins("imports"))
    failed = []
    for name, python, *arguments in (
        ("ruff check", app.python, "-m", "ruff", "check"),
        ("ruff format", app.python, "-m", "ruff", "format", "--check"),
        ("mypy", app.python, "-m", "mypy"),
        ("import-linter", imports.python, "-c", _LINT_IMPORTS),
    ):
        say(f"== {name}")
        if subprocess.call([python, *arguments], cwd=ROOT):
            failed.append(name)
    say(f"Failed: {', '.join(failed)}" if failed else "All checks passed.")
    return 1 if failed else 0


def package() -> int:
    if sys.platform == "linux":
        system.install(system.missing_programs(system.BUILD_TOOLS) + system.missing_libpython())
    # An environment of its own, so that no test library can slip into the app.
    return _become(_with_screen("package", "package"), "-m", "tooling.package", source=PACKAGING)


def _with_screen(purpose: str, group: str) -> Environment:
    """An environment with a group of pins, on a system that can open the real window unattended."""
    if sys.platform == "linux":
        tools = system.missing_programs(system.SCREEN_TOOLS)
        system.install(system.missing_venv() + system.missing_libraries() + system.missing_fonts() + tools)
    environment = Environment.named(purpose)
    environment.install(pins(group))
    return environment


def _become(environment: Environment, *arguments: str, source: Path = ROOT) -> int:
    """Hand over to the environment's Python, in the current folder."""
    # -P keeps the current folder off the import path, where a pupil's own playground.py may lie.
    command = [str(environment.python), "-P", *arguments]
    variables = {**os.environ, "PYTHONPATH": str(source)}
    if os.name != "nt":  # On Windows exec would give the prompt back early, and lose the exit status.
        os.execve(command[0], command, variables)
    return subprocess.call(command, env=variables)
