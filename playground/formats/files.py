"""Reading a file within the size limit, and the one atomic save."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from playground.core.errors import Refusal
from playground.core.limits import MAX_FILE_BYTES, check_file_size


def read_bytes(path: Path) -> bytes:
    try:
        check_file_size(path.stat().st_size)
        with path.open("rb") as file:
            data = file.read(-1 if path.is_file() else MAX_FILE_BYTES + 1)  # A pipe reports no size.
    except OSError as error:
        raise Refusal(f"Cannot open {path.name or path}: {_cause(error)}.") from error
    check_file_size(len(data))
    return data


def write_bytes(path: Path, data: bytes) -> None:
    """Write beside the file and then swap, so that a failure leaves the old file whole."""
    real = Path(os.path.realpath(path))
    draft = real.with_name(f".{os.urandom(12).hex()}.tmp")
    try:
        if real.exists() and not os.access(real, os.W_OK):
            raise Refusal(f"Cannot save {path.name}: the file is read-only.")
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):  # A new file has no mode to keep, and a memory stick keeps none.
            shutil.copymode(real, draft)
        draft.replace(real)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise Refusal(f"Cannot save {path.name}: {_cause(error)}.") from error


def _cause(error: OSError) -> str:
    text = error.strerror or str(error)
    return text[:1].lower() + text[1:].rstrip(".")
