from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings, strategies

from playground.core.assembly import dense, from_sizes
from playground.core.editing import add_neuron
from playground.core.engine import Result
from playground.core.explaining.forward import value_slot
from playground.core.explaining.walk import route_of, same_place, stage_at
from playground.core.explaining.working import Slot
from playground.core.numbers import format_number
from playground.core.view import Walk
from tests.oracle import seeds
from tests.worked import calories, document_of, mazur, random_document


def stages(document, grain="product", covered=frozenset(), checking=False):
    result, walk = Result(document.network, document.row), Walk(grain, checking=checking)
    positions = range(len(route_of(document, walk)))
    return [stage_at(document, result, replace(walk, position=at), 6, covered) for at in positions]


def test_one_multiplication_at_a_time():
    document = calories()
    walked, keys = stages(document), document.network.parameter_keys
    assert [stage.caption for stage in walked[1:]] == [
        "Calories: Time × weight = 30 × 6.2 = 186",
        "Calories: Speed × weight = 3 × 8.1 = 24.3",
        "Calories: Mass × weight = 80 × 0.31 = 24.8",
        "Calories = 186 + 24.3 + 24.8 = 235.1",
    ]
    assert [int(stage.cover.products.sum()) for stage in walked] == [3, 2, 1, 0, 0]
    assert [bool(stage.cover.nodes[-1]) for stage in walked] == [True, True, True, True, False]
    assert walked[1].travelling == {keys[0]: 186} and keys[0] in walked[1].lit


def test_the_walk_goes_on_backward_once_there_is_a_target():
    document = mazur()
    assert len(stages(replace(document, targets={}), "layer")) == 3
    walked, weight = stages(document), document.network.parameter_keys[6]
    captions = [stage.caption for stage in walked]
    at = captions.index("o1: Gradient (from h1) = 0.741365 × 0.186816 × 0.59327 ≈ 0.082167")
    assert captions[at + 1] == "o1: New weight = 0.4 − 0.5 × 0.082167 ≈ 0.358916"
    assert [stage.notes.get(weight) for stage in walked[at - 1 : at + 2]] == [
        None,
        "gradient 0.082167",
        "→ 0.358916",
    ]
    assert captions[-1] == "One update on this row takes its error from 0.298371 to 0.291028."


@settings(max_examples=30)
@given(seeds, strategies.sampled_from(["product", "neuron", "layer"]))
def test_each_step_only_uncovers_and_uses_nothing_that_is_still_covered(seed, grain):
    document = random_document(seed, most_hidden=4)
    walked, structure = stages(document, grain), document.structure
    assert walked[0].cover.nodes[len(structure.inputs) :].all() and not walked[-1].cover.any
    for before, stage in pairwise(walked):
        step = stage.step
        assert not (stage.cover.nodes & ~before.cover.nodes).any()
        assert not (stage.cover.products & ~before.cover.products).any()
        assert not any(map(stage.cover.hides, stage.travelling))
        assert "?" not in stage.caption
        for node in structure.neurons:  # The graph never shows what the panel still hides.
            assert stage.cover.hides(node.id) or not step.hides(value_slot(node))
        for each in (each for equation in step.equations for each in equation.sums):
            if not step.hides(each.answer.slot):
                assert not any(number.slot and step.hides(number.slot) for number in each.numbers)
        assert step.stop is None or (before.step.hides(step.stop) and not step.hides(step.stop))


@pytest.mark.parametrize("grain", ["product", "neuron", "layer"])
def test_what_the_teacher_covered_stays_covered_all_the_way(grain):
    document = mazur()
    covered = frozenset([document.structure.outputs[0].id])
    walked = stages(document, grain, covered)
    said = " ".join(stage.caption + " ".join(stage.notes.values()) for stage in walked)
    assert "0.59327" in said
    assert not any(secret in said for secret in ("0.7513", "1.1059", "0.2373", "0.7413", "0.2983", "0.0821"))
    assert not any(key[1] in covered for stage in walked for key in stage.travelling)


def test_checking_keeps_the_neuron_in_hand_covered():
    document = mazur()
    stage, (h1, h2, *_) = stages(document, checking=True)[2], document.structure.neurons
    assert not stage.cover.hides(h1.id) and stage.cover.hides(h2.id) and h2.id in stage.lit
    assert not stage.travelling and stage.step.hides(Slot("sum", h2.id))


def test_a_position_off_either_end_is_held_within_the_walk():
    document = calories()
    result = Result(document.network, document.row)
    assert [stage_at(document, result, Walk(position=at), 6).position for at in (-5, 10**30)] == [0, 4]


def test_the_place_is_kept_across_an_edit_and_a_change_of_grain():
    document = mazur()
    step = next(stage.step for stage in stages(document) if stage.caption.startswith("o2: h2 × weight"))
    grown = document.with_network(add_neuron(document.network, 1))
    assert stages(grown)[same_place(step, route_of(grown, Walk()))].caption.startswith("o2: h2 × weight")
    assert (
        stages(document, "neuron")[same_place(step, route_of(document, Walk("neuron")))].caption[:3] == "o2:"
    )


def test_a_wide_neuron_takes_few_steps():
    document = document_of(from_sizes([784, 1]), np.linspace(0, 1, 784).tolist(), [1])
    walked = stages(document)
    assert len(walked) < 40 and max(len(stage.lit) for stage in walked) < 20
    assert any("776 more terms" in stage.caption for stage in walked)


@pytest.mark.parametrize("activation", ["linear", "tanh", "softmax"])
def test_overflow_is_walked_through(activation):
    document = document_of(dense([[[1e300]], [[1e300], [0]]], None, ["linear", activation]), [1e300], [1])
    assert "overflow" in " ".join(stage.caption for stage in stages(document))


@pytest.mark.parametrize("grain", ["product", "neuron", "layer"])
def test_captions_are_short_enough_to_be_read_to_their_end(grain):
    document = document_of(from_sizes([12, 11, 2], "tanh"), np.linspace(-1, 1, 12), [1, 0])
    captions = [stage.caption for stage in stages(document, grain)]
    assert max(map(len, captions)) <= 113
    total = Result(document.network, document.row).sum(document.structure.neurons[0].id)
    sums = [caption for caption in captions if caption.startswith("h1: Sum = all its terms")]
    assert grain != "product" or sums[0].endswith(f" {format_number(total)}")
