"""Set up whatever a command needs on a machine that has only Python, then run it.

usage: python3 packaging/bootstrap.py COMMAND

  run [ARGS]         open the app, or pass ARGS to the network-playground command
  test [ARGS]        run the tests; ARGS go to pytest
  check              run ruff, mypy and import-linter
  bench [ARGS]       run the benchmarks
  tool NAME [ARGS]   run one of the scripts in tools/
  package            build the app for this system into dist/ and run its self-test
"""

import sys

# This file is what an old Python meets first, so it uses no newer syntax.
if __name__ == "__main__":
    if sys.version_info < (3, 14):  # noqa: UP036
        sys.exit("Network Playground needs Python 3.14 or later, not " + sys.version.split()[0] + ".")

    from tooling.commands import main

    sys.exit(main(sys.argv[1:], usage=__doc__))
