"""TensorFlow Playground links, read offline. Every start asks `is_link`, so the rest waits for first use."""

import re

from playground.core.document import Document
from playground.core.errors import Refusal

_HOME = re.compile(r"(?i)(https?://)?(www\.)?playground\.tensorflow\.org(/(index\.html)?)?([?#].*)?")
_COPY = re.compile(r"(?i)(https?://[^#\s]*)?#(.*&)?(networkShape|activation|dataset|regDataset|problem)=.*")
_LONGEST = 20_000


def is_link(text: str) -> bool:
    """Copies of the site at other addresses count too."""
    text = text.strip()[:_LONGEST].replace("\r", "").replace("\n", "")
    return bool(_HOME.fullmatch(text) or _COPY.fullmatch(text))


def document_from_link(text: str) -> Document:
    if not is_link(text):
        raise Refusal("That is not a TensorFlow Playground link.")
    if len(text) > _LONGEST:
        raise Refusal(f"A link can have at most {_LONGEST:,} characters.")
    from playground.formats.link_setup import set_up

    return set_up(text)
