"""Arithmetic as LaTeX for a document that loads amsmath. Users' names stay text."""

import re
from collections.abc import Sequence

from playground.core.explaining.matrices import Cell, LayerProduct
from playground.core.explaining.working import Equation, Piece, Term

_TEXT = str.maketrans(
    {sign: "\\" + sign for sign in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    | {"×": r"$\times$", "²": "$^2$", "−": "$-$", "Φ": r"$\Phi$"}
)
_SIGNS = str.maketrans(
    {"×": r"\times ", "−": "-", "≈": r"\approx ", "²": "^{2}", "½": r"\tfrac{1}{2}", "→": r"\to "}
    | {"·": r"\cdot ", "⋯": r"\cdots ", "⋮": r"\vdots ", "⋱": r"\ddots "}
)
_WORD = re.compile(r"[A-Za-z][A-Za-z ]*[A-Za-z]")
_EXPONENT = re.compile(r"(?<=\d)e(−?\d+)")


def latex(blocks: Sequence[Equation | LayerProduct], digits: int) -> str:
    return "\n".join(
        _equation(block, digits) if isinstance(block, Equation) else _product(block, digits)
        for block in blocks
    )


def _equation(equation: Equation, digits: int) -> str:
    lines = [("=", _terms(equation.terms, digits, names=True))] if equation.terms else []
    lines += [(relation, _terms(terms, digits)) for relation, terms in equation.lines(digits)]
    body = " \\\\\n".join(f"  &{_maths(relation).strip()} {text}" for relation, text in lines)
    unit = rf"\ {_text(equation.unit)}" if equation.unit_text(digits) else ""
    return f"\\begin{{align*}}\n{_text(equation.subject)}\n{body}{unit}\n\\end{{align*}}"


def _terms(terms: Sequence[Term], digits: int, names: bool = False) -> str:
    return " + ".join(_pieces(term.pieces(digits, at > 0, names), names) for at, term in enumerate(terms))


def _pieces(pieces: Sequence[Piece], names: bool) -> str:
    text, raised = "", False
    for piece in [*pieces, Piece("")]:
        text += "" if piece.raised == raised else "^{" if piece.raised else "}"
        text += _text(piece.text) if names and piece.number else _maths(piece.text)
        raised = piece.raised
    return re.sub(r" +", " ", text)


def _product(product: LayerProduct, digits: int) -> str:
    def cell(own: Cell) -> str:
        return _maths(own if isinstance(own, str) else own.text(digits)).strip()

    parts = []
    for grid in product.grids:
        rows = " \\\\ ".join(" & ".join(map(cell, row)) for row in grid.cells)
        body = rf"\begin{{bmatrix}} {rows} \end{{bmatrix}}" if grid.bracketed else f"({rows})"
        parts.append(f"{_maths(grid.sign)} {body}".strip())
    return "\\[\n" + "\n".join(parts) + "\n\\]"


def _maths(text: str) -> str:
    """Only for the app's own signs, numbers and function names."""
    text = _WORD.sub(lambda word: rf"\text{{{word[0]}}}", text)
    if _EXPONENT.search(text):  # In brackets, so that it stays one number after a division or before a power.
        text = "(" + _EXPONENT.sub(r"×10^{\1}", text.strip("()")) + ")"
    return text.translate(_SIGNS)


def _text(text: str) -> str:
    plain = " ".join("".join(sign if sign.isprintable() else " " for sign in text).split())
    return rf"\text{{{plain.translate(_TEXT)}}}"
