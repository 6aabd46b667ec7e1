"""The numbers that the course's pages state are the numbers that the engine gives."""

import re
from dataclasses import replace

import numpy as np
import pytest

import playground
from playground.core.engine import Result
from playground.core.learning.metrics import score
from playground.core.learning.samples import typed_targets
from playground.core.learning.training import fit
from playground.core.lessons.pages import staged
from playground.core.numbers import format_number
from playground.formats.examples import example_ids


class Screen:
    """One page, as it opens."""

    def __init__(self, example, number):
        lesson = playground.load(example)
        self.page = lesson.lesson.whole_pages[number - 1]
        self.document = staged(lesson, self.page)
        self.network, self.row = self.document.network, self.document.row
        self.result = Result(self.network, self.row)
        self.slopes = self.network.sensitivity(self.row)

    def out(self, *inputs, output=0):
        return self.network.predict(inputs or self.row)[output]

    def after(self, epochs, **settings):
        return fit(replace(self.document, settings=replace(self.document.settings, **settings)), epochs)

    def error_after(self, epochs, **settings):
        return self.after(epochs, **settings).network.predict(self.row)[0] - typed_targets(self.document)[0]


def steepness(value):
    return value * (1 - value)


STATED = {
    ("one-weight", 1): lambda s: s.network.values,
    ("one-weight", 2): lambda s: [s.out(30), *s.row],
    ("toes", 2): lambda s: s.row,
    ("players", 1): lambda s: s.network.values,
    ("players", 3): lambda s: [s.out(), 100 * s.out()],
    ("dot-product", 3): lambda s: [*s.row, *s.network.values, s.out()],
    ("dot-product", 5): lambda s: [s.page.goal.value - s.out(), s.row[3]],
    ("three-inputs", 2): lambda s: s.result.products[:2],
    ("three-inputs", 3): lambda s: [s.slopes.inputs[0, 1], s.out(30, 12, 80)],
    ("three-inputs", 4): lambda s: [s.slopes.inputs[0, 0]],
    ("marathon", 2): lambda s: [s.row[0], *s.result.products],
    ("marathon", 4): lambda s: [round(s.page.goal.value - s.out(), 1), s.row[2]],
    ("win", 2): lambda s: [s.network.values[1], -s.result.products[1], Screen("win", 1).out()],
    ("three-outputs", 2): lambda s: [*s.row, s.network.values[2], s.out(output=2)],
    ("jogging", 3): lambda s: [s.row[2], s.result.products[3:6].max(), s.out(output=1)],
    ("stacked", 2): lambda s: [*s.result.outputs[3:6], s.out(output=1)],
    ("stacked", 4): lambda s: [s.network.values[3]],
    ("chance", 2): lambda s: [s.out()],
    ("chance", 3): lambda s: [s.result.sums[-1]],
    ("chance", 4): lambda s: [s.network.values[1], -s.network.values[1] / s.network.values[0], *s.row],
    ("nand", 2): lambda s: [s.result.sums[-1], s.out()],
    ("xor", 2): lambda s: [*s.result.outputs[2:], *s.network.values[-2:]],
    ("xor", 3): lambda s: [s.result.sums[3]],
    ("slopes", 2): lambda s: [s.slopes.parameters[0, 2]],
    ("slopes", 3): lambda s: [s.row[0], steepness(s.out())],
    ("slopes", 5): lambda s: [s.result.sums[-1]],
    ("softmax", 2): lambda s: [s.out(), s.out(output=1)],
    ("roll-downhill", 2): lambda s: [s.out(), score(s.document).train.loss],
    ("roll-downhill", 4): lambda s: [s.out() - 0.8, *s.row],
    ("roll-downhill", 5): lambda s: [s.document.settings.epochs],
    ("overshoot", 2): lambda s: [0.8 / s.row[0], s.out() - 0.8],
    ("tamed", 2): lambda s: [s.document.settings.rate, s.document.settings.epochs],
    ("frozen-weight", 2): lambda s: s.row[1:],
    ("backprop", 3): lambda s: [
        s.out() - 0.01,
        steepness(s.out()),
        s.result.outputs[2],
        s.after(1).network.values[6],
    ],
    ("backprop", 5): lambda s: [score(s.document).train.loss, score(s.after(1)).train.loss],
    ("learn-to-stop", 1): lambda s: [len(s.document.data)],
    ("spiral", 2): lambda s: [len(s.network.structure.neurons) - 1],
    ("overfitting", 2): lambda s: [
        count
        for part in (score(s.document).train, score(s.document).test)
        for count in (part.right, part.rows)
    ],
    ("overfitting", 5): lambda s: [1 + s.document.data.targets(s.network.structure).argmax()],
    ("penguins", 1): lambda s: [len(s.document.data)],
}

ANSWERS = {
    ("one-weight", 4): lambda s: s.out(31) - s.out(30),
    ("players", 4): lambda s: s.network.values[0] / s.out(11),
    ("three-inputs", 5): lambda s: s.result.products[0] / 0.5,
    ("jogging", 5): lambda s: playground.dense([np.ones((4, 5))]).structure.weight_count,
    ("stacked", 3): lambda s: s.slopes.inputs[1, 0],
    ("nand", 2): lambda s: s.result.sums[-1],
    ("slopes", 2): lambda s: 0.1 * s.slopes.parameters[0, 2],
    ("roll-downhill", 2): lambda s: (s.out() - 0.8) ** 2,
    ("roll-downhill", 4): lambda s: s.after(1).network.values[0],
    ("overshoot", 2): lambda s: s.after(1).network.values[0],
    ("tamed", 3): lambda s: min(np.arange(1, 50) / 100, key=lambda rate: abs(s.error_after(1, rate=rate))),
    ("backprop", 3): lambda s: (s.network.values[6] - s.after(1).network.values[6]) / 0.5,
    ("overfitting", 3): lambda s: min(score(s.after(epochs)).test.loss for epochs in range(20, 200, 20)),
}


@pytest.mark.parametrize(("example", "number"), STATED)
def test_a_page_states_the_engines_numbers(example, number):
    screen = Screen(example, number)
    page = screen.page
    words = " ".join([page.text, page.hint, page.question.explanation if page.question else ""])
    written = set(re.findall(r"−?\d+(?:\.\d+)?", words))
    for value in STATED[example, number](screen):
        assert written & {format_number(value, digits) for digits in (3, 4, 6)}, value


@pytest.mark.parametrize("example", example_ids())
def test_every_numerical_answer_is_the_engines(example):
    for number, page in enumerate(playground.load(example).lesson.pages, 1):
        if page.question and page.question.kind == "number":
            truth = ANSWERS[example, number](Screen(example, number))
            assert page.question.answer == pytest.approx(truth, abs=page.question.within / 5 + 1e-9)


def test_the_single_layer_stands_in_for_the_stack():
    rows = np.random.default_rng(0).normal(size=(20, 3))
    stack, single = Screen("stacked", 1).network, Screen("stacked", 4).network
    assert len(single.structure.layers) == 2
    assert single.predict(rows) == pytest.approx(stack.predict(rows))


def test_learning_rates_behave_as_the_pages_say():
    screen = Screen("overshoot", 3)
    assert [screen.error_after(n) for n in (1, 2, 3)] == pytest.approx([-0.6, 1.8, -5.4])
    assert [screen.error_after(n, rate=0.5) for n in (1, 2, 3)] == pytest.approx([-0.2, 0.2, -0.2])
    assert abs(Screen("frozen-weight", 4).error_after(5)) > 1000


def test_the_trained_car_ignores_the_speed_limit():
    screen = Screen("learn-to-stop", 3)
    sizes = np.abs(screen.network.values[:15].reshape(3, 5)[:, :4]).max(axis=0)
    assert sizes[3] < sizes[:3].min() / 5


def test_mass_alone_confuses_adelie_with_chinstrap():
    counts = score(fit(Screen("penguins", 5).document)).train.confusion()
    pairs = np.triu(counts + counts.T, 1)
    assert np.unravel_index(pairs.argmax(), pairs.shape) == (0, 1)


def test_the_network_is_sure_of_the_emperor_penguin():
    screen = Screen("penguins", 6)
    assert screen.network.predict(screen.row).max() > 0.95


def test_two_hidden_neurons_cannot_fence_in_the_circle():
    assert score(Screen("circle", 3).after(300)).train.accuracy < 0.95


EXPLAINED_ON = {
    "output": ("one-weight", 2),
    "row": ("toes", 1),
    "neuron": ("dot-product", 1),
    "matrix": ("jogging", 5),
    "layer": ("stacked", 1),
    "linear": ("stacked", 3),
    "bias": ("chance", 1),
    "step": ("stop-or-go", 2),
    "target": ("nand", 3),
    "slope": ("slopes", 1),
    "training": ("roll-downhill", 1),
    "loss": ("roll-downhill", 2),
    "gradient": ("roll-downhill", 4),
    "learning rate": ("overshoot", 4),
    "epoch": ("learn-to-stop", 2),
    "pixel": ("digits", 1),
}


def test_no_term_is_used_before_the_page_that_explains_it():
    first = {}
    for example in example_ids():
        for number, page in enumerate(playground.load(example).lesson.pages, 1):
            asked = [page.question.explanation, *page.question.choices] if page.question else []
            for term in EXPLAINED_ON:
                if re.search(rf"\b{term}", " ".join([page.text, page.hint, *asked]), re.IGNORECASE):
                    first.setdefault(term, (example, number))
    assert first == EXPLAINED_ON
