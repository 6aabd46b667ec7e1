"""How each language spells an activation: from its expression, unless it has a better way of its own."""

from collections.abc import Mapping
from typing import ClassVar, NamedTuple

from playground.core.activations import CURVES
from playground.core.expressions import PARAMETER, SUM, Expression, Term

_BINDING = {"where": 0, ">": 1, "<": 1, "==": 1, "+": 2, "-": 2, "*": 3, "/": 3, "negative": 4}
_SIGNS = {sign: f"{{}} {sign} {{}}" for sign in (">", "<", "==", "+", "-", "*", "/")} | {"negative": "-{}"}
_FUNCTIONS = ("abs", "exp", "log", "sqrt", "tanh")
_WHY_LARGEST = "Taking it off changes nothing, and prevents overflow."


class Recipe(NamedTuple):
    call: str  # {x} is the sum, and {p} the activation's parameter.
    definitions: tuple[str, ...] = ()


class Dialect:
    given: ClassVar[str]  # What a function calls the sum.
    assignment: ClassVar[str] = "{} = {}"
    returning: ClassVar[str] = "return {}"
    phrases: ClassVar[Mapping[str, str]]  # For each operation of an expression.
    helpers: ClassVar[Mapping[str, str]] = {}  # Functions that some of the phrases call.
    ready_made: ClassVar[Mapping[str, Recipe]]  # By activation. Only joint ones must be here.

    def recipe(self, name: str) -> Recipe:
        if name in self.ready_made:
            return self.ready_made[name]
        whole, parameter = CURVES[name].output, self.variable(CURVES[name].parameter_name)
        helpers = tuple(text for operation, text in self.helpers.items() if whole.uses(operation))
        if whole is SUM:
            return Recipe("{x}")
        if whole.operation in _FUNCTIONS and whole.parts == (SUM,):
            return Recipe(self.phrases[whole.operation].format("{x}"), helpers)
        names, body = {SUM: self.given, PARAMETER: parameter}, []
        for part in whole.walk():
            if part.name and part not in names:
                body.append(self.assignment.format(self.variable(part.name), self._spelt(part, names)))
                names[part] = self.variable(part.name)
        body.append(self.returning.format(self._spelt(whole, names)))
        call, (definition,) = self.function(name, self.guarded(whole, body), parameter)
        return Recipe(call, (definition, *helpers))

    def function(self, name: str, body: list[str], parameter: str) -> Recipe:
        return _python(name, *body, given=self.given, parameter=parameter)

    def variable(self, name: str) -> str:
        return name

    def guarded(self, whole: Expression, body: list[str]) -> list[str]:
        return body

    def argument(self, term: Term, text: str) -> str:
        return text

    def _spelt(self, term: Term, names: dict[Expression, str], least_binding: int = 0) -> str:
        """In brackets if it binds more loosely than its place needs."""
        if not isinstance(term, Expression):
            return repr(term)
        if term in names:
            return names[term]
        phrase, parts = self.phrases[term.operation], term.parts
        if term.operation in ("where", "larger"):  # They hand on a number, which must not be an integer.
            parts = tuple(part if isinstance(part, Expression) else float(part) for part in parts)
        if phrase.endswith(")") or not parts:
            return phrase.format(*(self.argument(part, self._spelt(part, names)) for part in parts))
        binding = _BINDING[term.operation]
        from_left = term.operation in ("+", "-", "*", "/")  # a - b - c needs no brackets, a - (b - c) does.
        needs = [binding + (place > 0 or not from_left) for place in range(len(parts))]
        text = phrase.format(*map(self._spelt, parts, [names] * len(parts), needs, strict=True))
        return f"({text})" if binding < least_binding else text


def _python(name: str, *body: str, given: str = "sums", parameter: str = "") -> Recipe:
    call = f"{name}({{x}}, {parameter}={{p}})" if parameter else f"{name}({{x}})"
    head = f"def {name}({given}, {parameter}):" if parameter else f"def {name}({given}):"
    return Recipe(call, ("\n    ".join([head, *body]),))


def _csharp(name: str, *body: str, given: str = "double[] sums", parameter: str = "") -> Recipe:
    call = f"{name}({{x}}, {parameter}: {{p}})" if parameter else f"{name}({{x}})"
    head = f"static {given.split()[0]} {name}({given}{f', double {parameter}' if parameter else ''})"
    return Recipe(call, ("\n    ".join([head + "\n{", *body]) + "\n}",))


def _library(prefix: str, **own: str) -> dict[str, str]:
    usual = {name: f"{prefix}.{name}({{}})" for name in _FUNCTIONS}
    choices = {"larger": f"{prefix}.maximum({{}}, {{}})", "where": f"{prefix}.where({{}}, {{}}, {{}})"}
    return {**_SIGNS, **usual, **choices, "pi": f"{prefix}.pi", "normal": "share_below({})", **own}


def _share_below(erfc: str) -> str:
    return (
        "def share_below(value):\n"
        '    """How much of the normal distribution lies below the value."""\n'
        f"    return {erfc}(-value / math.sqrt(2)) / 2"
    )


class _Python(Dialect):
    given = "total"
    phrases = _library(
        "math", abs="abs({})", exp="exp({})", larger="max({}, {})", where="{1} if {0} else {2}"
    )
    helpers: ClassVar = {
        "exp": "def exp(power):\n"
        "    return math.inf if power > 709 else math.exp(power)  # math.exp alone would overflow.",
        "normal": _share_below("math.erfc"),
    }
    ready_made: ClassVar = {
        "softmax": _python(
            "softmax",
            f"largest = max(sums)  # {_WHY_LARGEST}",
            "powers = [math.exp(total - largest) for total in sums]",
            "whole = sum(powers)",
            "return [power / whole for power in powers]",
        ),
        "log_softmax": _python(
            "log_softmax",
            f"largest = max(sums)  # {_WHY_LARGEST}",
            "whole = sum(math.exp(total - largest) for total in sums)",
            "return [total - largest - math.log(whole) for total in sums]",
        ),
    }


class _NumPy(Dialect):
    given, phrases = "sums", _library("np")
    helpers: ClassVar = {"normal": _share_below("np.vectorize(math.erfc)")}
    ready_made: ClassVar = {
        "step": Recipe("np.heaviside({x}, {p})"),
        "softmax": _python(
            "softmax",
            f"largest = sums.max(axis=-1, keepdims=True)  # {_WHY_LARGEST}",
            "powers = np.exp(sums - largest)",
            "return powers / powers.sum(axis=-1, keepdims=True)",
        ),
        "log_softmax": _python(
            "log_softmax",
            f"largest = sums.max(axis=-1, keepdims=True)  # {_WHY_LARGEST}",
            "whole = np.exp(sums - largest).sum(axis=-1, keepdims=True)",
            "return sums - largest - np.log(whole)",
        ),
    }

    def guarded(self, whole: Expression, body: list[str]) -> list[str]:
        """np.where works out both choices, and would warn about the one that it does not use."""
        if not whole.uses("exp", "log"):
            return body
        quiet = "all" if whole.uses("where") else "over"
        return [f'with np.errstate({quiet}="ignore"):', *(f"    {line}" for line in body)]


class _Torch(Dialect):
    given, phrases = "sums", _library("torch", normal="torch.special.ndtr({})")
    ready_made: ClassVar = {
        "step": _python(
            "step", "return torch.where(sums == 0, at_zero, (sums > 0).double())", parameter="at_zero"
        ),
        "sigmoid": Recipe("torch.sigmoid({x})"),
        "relu": Recipe("torch.relu({x})"),
        "leaky_relu": Recipe("nn.functional.leaky_relu({x}, {p})"),
        "gelu": Recipe("nn.functional.gelu({x})"),
        "gelu_tanh": Recipe('nn.functional.gelu({x}, approximate="tanh")'),
        "softmax": Recipe("torch.softmax({x}, dim=-1)"),
        "log_softmax": Recipe("torch.log_softmax({x}, dim=-1)"),
    }

    def argument(self, term: Term, text: str) -> str:
        return text if isinstance(term, Expression) and term.uses("sum") else f"tensor({text})"


class _CSharp(Dialect):
    given, assignment, returning = "total", "double {} = {};", "return {};"
    phrases: ClassVar = {
        **_SIGNS,
        **{name: f"Math.{name.title()}({{}})" for name in _FUNCTIONS},
        "larger": "Math.Max({}, {})",
        "where": "{} ? {} : {}",
        "pi": "Math.PI",
        "normal": "ShareBelow({})",
    }
    helpers: ClassVar = {
        "normal": _csharp(
            "ShareBelow",
            "// C# has no erf, so a series gives the share of the normal distribution below the value.",
            "if (Math.Abs(value) > 8) return value > 0 ? 1 : 0;",
            "double series = 0, term = value;",
            "for (int n = 3; n < 400; n += 2)",
            "{",
            "    series += term;",
            "    term *= value * value / n;",
            "}",
            "return 0.5 + series * Math.Exp(-value * value / 2) / Math.Sqrt(2 * Math.PI);",
            given="double value",
        ).definitions[0]
    }
    ready_made: ClassVar = {
        name: _csharp(
            title,
            f"double largest = sums.Max();  // {_WHY_LARGEST}",
            "double whole = sums.Sum(total => Math.Exp(total - largest));",
            f"return Array.ConvertAll(sums, total => {each});",
        )
        for name, title, each in (
            ("softmax", "Softmax", "Math.Exp(total - largest) / whole"),
            ("log_softmax", "LogSoftmax", "total - largest - Math.Log(whole)"),
        )
    }

    def function(self, name: str, body: list[str], parameter: str) -> Recipe:
        return _csharp(name.title().replace("_", ""), *body, given="double total", parameter=parameter)

    def variable(self, name: str) -> str:
        return name[:1] + name.title().replace("_", "")[1:]


PYTHON, NUMPY, TORCH, CSHARP = _Python(), _NumPy(), _Torch(), _CSharp()
