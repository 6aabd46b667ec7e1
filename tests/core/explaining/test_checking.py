import pytest
from hypothesis import given

from playground.core.assembly import dense
from playground.core.engine import Result
from playground.core.explaining.backward import Backward
from playground.core.explaining.checking import Answer, mark, questions
from playground.core.explaining.forward import Forward
from playground.core.view import View
from tests.oracle import seeds
from tests.worked import calories, document_of, mazur, random_document


def asked_of(document, backward=False):
    forward, neurons = Forward(Result(document.network, document.row)), document.structure.neurons
    equations = [each for node in neurons for each in forward.neuron(node)]
    if backward:
        back = Backward(document, forward, View())
        order = sorted(neurons, key=lambda node: -node.layer)
        equations += [*back.error(), *(each for node in order for each in back.neuron(node))]
    return questions(equations)


def verdicts(document, *texts):
    asked = asked_of(document)
    answers = {q.answer.slot: Answer.typed(float(t), t) for q, t in zip(asked, texts, strict=False)}
    return list(mark(asked, answers, 6).values())


def test_only_the_first_slip_is_marked():
    assert verdicts(calories(), "186", "24.3", "24.8", "235.1") == ["right"] * 4
    assert verdicts(calories(), "186", "23.4", "24.8", "234.2") == ["right", "wrong"]


def test_the_learners_own_rounding_is_carried_forward():
    assert verdicts(calories(), "186", "24", "24", "234") == ["right"] * 4
    assert verdicts(calories(), "186", "24.3", "24.8", "234")[-1] == "wrong"
    forward = [
        "0.0075",
        "0.02",
        "0.38",
        "0.59",
        "0.0125",
        "0.03",
        "0.39",
        "0.6",
        "0.236",
        "0.27",
        "1.106",
        "0.75",
    ]
    assert verdicts(mazur(), *forward) == ["right"] * 12


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        ("0.2373", "right"),
        ("0.24", "right"),
        ("0.23", "right"),  # Cut off.
        ("0.236", "right"),  # From 0.59.
        ("0.230", "wrong"),
        ("0.25", "wrong"),
        ("0.2", "rough"),
        ("0", "rough"),
        ("1", "wrong"),
        ("-0.237", "sign"),
        ("2.37", "point"),
        ("1e300", "wrong"),
    ],
)
def test_verdicts(typed, verdict):
    assert verdicts(document_of(dense([[[0.4]]]), [0.59327]), typed) == [verdict]


def test_a_whole_answer_must_be_the_whole_number():
    step = document_of(dense([[[1]]], [[-3]], ["step"]), [2])
    assert verdicts(step, "2", "-1", "0") == ["right"] * 3
    assert verdicts(step, "2", "-1", "1")[-1] == verdicts(step, "1")[-1] == verdicts(step, "3")[-1] == "wrong"


@given(seeds)
def test_a_learner_who_rounds_every_line_to_three_digits_is_never_marked_wrong(seed):
    asked, own = asked_of(random_document(seed, most_hidden=3), backward=True), {}
    for question in asked:
        value = question.work([own[n.slot].value if n.slot in own else n.value for n in question.numbers])
        text = f"{value if abs(value) < 1e300 else question.answer.value:.2e}"
        own[question.answer.slot] = Answer.typed(float(text), text)
    assert list(mark(asked, own, 6).values()) == ["right"] * len(asked)
