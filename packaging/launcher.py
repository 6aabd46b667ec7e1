"""Where the packaged app starts."""

import os
import sys

from playground.cli import main

if __name__ == "__main__":
    # Windows gives a program without a console no streams at all.
    if sys.stdout is None or sys.stderr is None:
        nowhere = open(os.devnull, "w", encoding="utf-8")  # noqa: PTH123, SIM115
        sys.stdout, sys.stderr = sys.stdout or nowhere, sys.stderr or nowhere
    sys.exit(main())
