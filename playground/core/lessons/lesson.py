"""Pages that lead a learner through a document, and what the learner did on them."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from playground.core.data.dataset import Dataset
from playground.core.errors import Refusal
from playground.core.learning.settings import Settings
from playground.core.network import Network
from playground.core.view import View

if TYPE_CHECKING:
    from playground.core.document import Document

MAX_PAGES = 100
MAX_TEXT = 600
MAX_CHOICES = 6
MAX_LABEL = 60  # A choice, or a pupil's name.
MAX_ANSWERS = 20

type QuestionKind = Literal["guess", "choice", "number", "words"]
type GoalKind = Literal["output", "above", "below", "rows", "accuracy", "loss", "test_loss"]


@dataclass(frozen=True)
class Setup:
    """The parts of a document that a page sets. A part that is None comes from the setup underneath."""

    network: Network | None = None
    inputs: Mapping[int, float] | None = None
    targets: Mapping[int, float] | None = None
    offsets: Mapping[int, tuple[float, float]] | None = None
    data: Dataset | None = None
    settings: Settings | None = None

    def __post_init__(self) -> None:
        if not all(abs(part) <= 1e6 for offset in (self.offsets or {}).values() for part in offset):
            raise Refusal("A page puts a node too far away to be shown.")

    @classmethod
    def of(cls, document: Document) -> Setup:
        return cls(**{part.name: getattr(document, part.name) for part in fields(cls)})

    @property
    def parts(self) -> dict[str, Any]:
        return {part.name: own for part in fields(self) if (own := getattr(self, part.name)) is not None}

    def over(self, base: Setup) -> Setup:
        return replace(base, **self.parts)

    def beyond(self, base: Setup) -> Setup:
        """Only what differs from `base`, which keeps files small."""
        return Setup(**{name: own for name, own in self.parts.items() if own != getattr(base, name)})


@dataclass(frozen=True)
class Question:
    """A guess is about the node `output`, which is covered until then. Words are for the teacher to read."""

    kind: QuestionKind
    output: int = 0
    choices: tuple[str, ...] = ()
    answer: float = 0.0  # The right number, or the place of the right choice.
    within: float = 0.0
    explanation: str = ""  # Shown once the question is answered.

    def __post_init__(self) -> None:
        _check_numbers(self.answer, self.within)
        _check_length("An explanation", MAX_TEXT, self.explanation)
        _check_length("A choice", MAX_LABEL, *self.choices)
        if len(self.choices) > MAX_CHOICES or len(set(self.choices)) < len(self.choices):
            raise Refusal(f"A question can have at most {MAX_CHOICES} choices, all different.")
        if self.kind == "choice" and (len(self.choices) < 2 or self.answer not in range(len(self.choices))):
            raise Refusal("A question needs at least two choices, and one of them must be right.")


@dataclass(frozen=True)
class Goal:
    """The first three kinds are about the node `output`; the others about the page's own rows."""

    kind: GoalKind
    value: float = 0.0  # An accuracy is a share, from 0 to 1.
    output: int = 0
    within: float = 0.0

    def __post_init__(self) -> None:
        _check_numbers(self.value, self.within)

    @property
    def about_output(self) -> bool:
        return self.kind in ("output", "above", "below")


@dataclass(frozen=True)
class Page:
    id: int
    text: str = ""
    hint: str = ""
    question: Question | None = None
    goal: Goal | None = None
    carries_on: bool = False  # Leaves the learner's network and data as they were on the page before.
    view: View = field(default_factory=View)
    setup: Setup = field(default_factory=Setup)  # What differs from the page before.

    def __post_init__(self) -> None:
        _check_length("A page's text or hint", MAX_TEXT, self.text, self.hint)
        if bool(self.question) + bool(self.goal) + self.carries_on > 1:
            raise Refusal("A page can ask a question, set a goal or carry on, but only one of these.")


@dataclass(frozen=True)
class Lesson:
    id: str = ""  # The same in a handout and in every pupil's copy.
    handout: bool = False
    pages: tuple[Page, ...] = ()

    def __post_init__(self) -> None:
        if len(self.pages) > MAX_PAGES:
            raise Refusal(f"A lesson can have at most {MAX_PAGES} pages.")
        if len({page.id for page in self.pages}) < len(self.pages):
            raise Refusal("Every page needs an id of its own.")

    @cached_property
    def whole_pages(self) -> tuple[Page, ...]:
        """Each with all of its setup, so that it can stand anywhere in the lesson."""
        setup, pages = Setup(), []
        for page in self.pages:
            setup = page.setup.over(setup)
            pages.append(replace(page, setup=setup))
        return tuple(pages)

    def with_pages(self, whole_pages: Iterable[Page]) -> Lesson:
        """A part that any page sets is set from page 1 on, or going back could not restore it."""
        whole_pages = list(whole_pages)
        earliest, before, pages = Setup(), Setup(), list[Page]()
        for page in whole_pages:
            earliest = earliest.over(page.setup)
        for page in whole_pages:
            setup = page.setup.over(before if pages else earliest)
            pages.append(replace(page, setup=setup.beyond(before)))
            before = setup
        return replace(self, pages=tuple(pages))

    def place(self, page_id: int) -> int:
        """The first page stands in for one that does not exist."""
        return next((place for place, page in enumerate(self.pages) if page.id == page_id), 0)


@dataclass(frozen=True)
class Work:
    """What a learner did on one page. Setups hold what differs from the page's own."""

    answers: tuple[str, ...] = ()  # From first to latest. An empty guess: revealed without guessing.
    done: bool = False  # For ticks only. A review works it out again.
    solution: Setup | None = None  # The screen when the goal was first met.
    left: Setup | None = None  # The screen when the learner last left the page.

    def __post_init__(self) -> None:
        _check_length("An answer", MAX_TEXT, *self.answers)
        if len(self.answers) > MAX_ANSWERS:
            raise Refusal(f"At most {MAX_ANSWERS} answers are kept for a page.")


@dataclass(frozen=True)
class Progress:
    """Kept through undo and redo."""

    pupil: str = ""
    page: int = 0  # The id of the page on show.
    work: Mapping[int, Work] = field(default_factory=dict)  # By page id, for each page that was visited.

    def __post_init__(self) -> None:
        _check_length("A name", MAX_LABEL, self.pupil)

    def on(self, page: Page) -> Work:
        return self.work.get(page.id, Work())

    def with_work(self, page: Page, **changes: Any) -> Progress:
        return replace(self, work={**self.work, page.id: replace(self.on(page), **changes)})


def current_page(document: Document) -> Page | None:
    """With its whole setup."""
    lesson = document.lesson
    return lesson.whole_pages[lesson.place(document.progress.page)] if lesson.pages else None


def is_done(document: Document, page: Page) -> bool:
    """A page with no question and no goal is done once it has been seen."""
    if page.question or page.goal:
        return document.progress.on(page).done
    shown = current_page(document)
    return page.id in document.progress.work or (shown is not None and shown.id == page.id)


def is_complete(document: Document) -> bool:
    pages = document.lesson.pages
    return bool(pages) and all(is_done(document, page) for page in pages)


def _check_length(what: str, limit: int, *texts: str) -> None:
    if any(len(text) > limit for text in texts):
        raise Refusal(f"{what} can have at most {limit} characters.")


def _check_numbers(value: float, within: float) -> None:
    if not (math.isfinite(value) and 0 <= within < math.inf):
        raise Refusal("A goal or answer must be a finite number, and its margin cannot be negative.")
