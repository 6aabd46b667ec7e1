"""python -m tests.benchmarks [NAME ...] prints each figure beside its target, as a Markdown table."""

import os
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path


def main(names):
    known = sorted(
        path.stem
        for path in Path(__file__).parent.glob("[a-z]*.py")
        if "def measure(" in path.read_text("utf-8")
    )
    if unknown := set(names) - set(known):
        sys.exit(f"No benchmark is called {', '.join(unknown)}. Choose from {', '.join(known)}.")
    if len(names) != 1:  # A process each, so that none inherits another's memory or caches.
        return max(
            subprocess.call([sys.executable, "-m", "tests.benchmarks", name]) for name in names or known
        )
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed app is not compiled again at every start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as home:
        os.environ["NETWORK_PLAYGROUND_HOME"] = home
        print(f"\n| {names[0].title()} | Measured | Target |\n|---|---|---|")
        for figure in import_module(f"tests.benchmarks.{names[0]}").measure():
            limits = (("≤", figure.at_most), ("≥", figure.at_least))
            target = " ".join(f"{sign} {limit:,g}" for sign, limit in limits if limit is not None)
            value = f"{figure.value:,.0f}" if figure.value >= 100 else f"{figure.value:.3g}"
            print(
                f"| {figure.what} | {value} {figure.unit} | {target}{' **missed**' * figure.missed} |",
                flush=True,
            )
    return 0


sys.exit(main(sys.argv[1:]))
