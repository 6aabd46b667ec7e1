"""The network as source code that people can read, run and teach from."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from playground.core.document import Document
from playground.core.errors import Refusal
from playground.core.structure import Ref, Structure
from playground.formats.code.csharp import CSharp
from playground.formats.code.dot import Dot
from playground.formats.code.listing import Form, Listing, Subject
from playground.formats.code.python import NumPy, Python, Torch

__all__ = ["LANGUAGES", "Language", "Listing", "generate", "listing_of"]


@dataclass(frozen=True)
class Language:
    title: str
    ending: str
    write: Callable[[Subject], Form]
    calculation: str = ""  # How the line begins on which the forward pass starts.


LANGUAGES = {
    "python": Language("Plain Python", ".py", Python.write, "def predict("),
    "numpy": Language("NumPy", ".py", NumPy.write, "def predict("),
    "torch": Language("PyTorch", ".py", Torch.write, "    def forward("),
    "csharp": Language("C#", ".cs", CSharp.write, "    public static double[] Predict("),
    "dot": Language("Graphviz DOT", ".dot", Dot.write),
}


def generate(document: Document, language: str) -> str:
    return listing_of(document, language).text()


def listing_of(document: Document, language: str) -> Listing:
    """The code as lines that are spelt out only when read, so an edit costs little at any size."""
    if language not in LANGUAGES:
        raise Refusal(f"There is no language called {language!r}. Choose from {', '.join(LANGUAGES)}.")
    network = document.network
    with np.errstate(all="ignore"):
        short = bool((network.values.round(6) == network.values).all())
    form = _form(language, network.structure, network.off, document.title, 10 if short else 4)
    return Listing(form, np.concatenate([network.values, document.row, [0.0]]))


@lru_cache(maxsize=2)
def _form(language: str, structure: Structure, off: frozenset[Ref], title: str, per_line: int) -> Form:
    return LANGUAGES[language].write(Subject(structure, off, title or "A neural network", per_line))
