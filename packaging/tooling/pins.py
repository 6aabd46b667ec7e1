"""The pinned versions."""

import tomllib

from tooling.project import PACKAGING

_PINS = tomllib.loads((PACKAGING / "pins.toml").read_text(encoding="utf-8"))


def group_pins(group: str) -> list[str]:
    return list(_PINS[group])


def pins(*groups: str) -> list[str]:
    """The runtime's requirements and those of each group."""
    return sorted({pin for group in ("runtime", *groups) for pin in group_pins(group)})
