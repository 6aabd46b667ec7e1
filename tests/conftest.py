import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Preferences, kept examples and autosaves go to a folder of the test's own."""
    folder = tmp_path / "home"
    monkeypatch.setenv("NETWORK_PLAYGROUND_HOME", str(folder))
    return folder


@pytest.fixture
def shared():
    """Public test files, which are kept beside the project rather than in it."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("the public test files are not beside this checkout")
    return folder
