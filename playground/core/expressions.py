"""A formula of a neuron's sum as plain data, so that the engine and every export can share one definition.

Build one from SUM, PARAMETER, PI and numbers, with + − × ÷, abs, comparisons and the functions below.
"""

import math
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

type Term = Expression | float


def _operation(name: str) -> Callable[..., Expression]:
    return lambda *parts: Expression(name, parts)


def _reflected(name: str) -> Callable[..., Expression]:
    return lambda right, left: Expression(name, (left, right))


@dataclass(frozen=True, eq=False)
class Expression:
    operation: str
    parts: tuple[Term, ...] = ()
    name: str = ""  # Code works out a named part on a line of its own.

    __add__, __radd__ = _operation("+"), _reflected("+")
    __sub__, __rsub__ = _operation("-"), _reflected("-")
    __mul__, __rmul__ = _operation("*"), _reflected("*")
    __truediv__, __rtruediv__ = _operation("/"), _reflected("/")
    __neg__, __abs__ = _operation("negative"), _operation("abs")
    __gt__, __lt__, equals = _operation(">"), _operation("<"), _operation("==")

    def named(self, name: str) -> Expression:
        return Expression(self.operation, self.parts, name)

    def walk(self) -> Iterator[Expression]:
        """Every part before the whole."""
        for part in self.parts:
            if isinstance(part, Expression):
                yield from part.walk()
        yield self

    def uses(self, *operations: str) -> bool:
        return any(part.operation in operations for part in self.walk())


SUM, PARAMETER, PI = Expression("sum"), Expression("parameter"), Expression("pi")
exp, log, sqrt, tanh = map(_operation, ("exp", "log", "sqrt", "tanh"))
normal = _operation("normal")  # The share of the normal distribution that lies below a value.
larger = _operation("larger")  # Of two values.
where = _operation("where")  # (comparison, value if it holds, value if not)

_erfc = np.vectorize(math.erfc, otypes=[np.float64])

OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    ">": operator.gt,
    "<": operator.lt,
    "==": operator.eq,
    "negative": operator.neg,
    "pi": lambda: math.pi,
    "abs": np.abs,
    "exp": np.exp,
    "log": np.log,
    "sqrt": np.sqrt,
    "tanh": np.tanh,
    "normal": lambda value: _erfc(-value / math.sqrt(2)) / 2,
    "larger": np.maximum,
    "where": np.where,
}


def as_function(
    whole: Expression, parameter: float, operations: dict[str, Callable[..., Any]] = OPERATIONS
) -> Callable[[Any], Any]:
    """From sums to values. What does not depend on the sum is worked out now, and a shared part only once."""
    places: dict[Expression, int] = {SUM: 0}
    known: list[Any] = [None]
    steps: list[tuple[Callable[..., Any], list[int], int]] = []

    def place(term: Term) -> int:
        if not isinstance(term, Expression):
            known.append(float(term))
        elif term in places:
            return places[term]
        elif term.uses("sum"):
            steps.append((operations[term.operation], [*map(place, term.parts)], len(known)))
            places[term] = len(known)
            known.append(None)
        elif term is PARAMETER:
            known.append(float(parameter))
        else:
            known.append(float(OPERATIONS[term.operation](*[known[place(part)] for part in term.parts])))
        return len(known) - 1

    result = place(whole)
    last_use = {part: into for _, parts, into in steps for part in parts if known[part] is None}
    program = [
        (operation, _picker(parts), into, [part for part in parts if last_use.get(part) == into])
        for operation, parts, into in steps
    ]

    def function(sums: Any) -> Any:
        values = known.copy()
        values[0] = sums
        for operation, pick, into, spent in program:
            values[into] = operation(*pick(values))
            for part in spent:  # Memory that is used again at once is still in the processor's cache.
                values[part] = None
        return values[result]

    return function


def _picker(places: list[int]) -> Callable[[list[Any]], Any]:
    return operator.itemgetter(*places if len(places) > 1 else [slice(places[0], places[0] + 1)])
