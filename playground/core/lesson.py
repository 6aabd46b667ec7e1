"""Pages that lead a learner through a document, and what the learner did on them."""

from dataclasses import dataclass

from playground.core.structure import Structure


@dataclass(frozen=True)
class Page:
    text: str = ""


@dataclass(frozen=True)
class Lesson:
    pages: tuple[Page, ...] = ()

    def pruned(self, structure: Structure) -> "Lesson":
        """After something was deleted, which left `structure`."""
        return self


@dataclass(frozen=True)
class Progress:
    """Kept through undo and redo."""
