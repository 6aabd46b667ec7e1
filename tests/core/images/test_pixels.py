from dataclasses import replace

import numpy as np
import pytest

from playground.core.assembly import dense, from_sizes
from playground.core.data.dataset import Dataset
from playground.core.document import Document
from playground.core.editing import change_field, rebuild, remove
from playground.core.errors import Refusal
from playground.core.images.pixels import evidence, grid_of, grid_shapes, mistakes, with_grid, with_ink


def pictured(network, columns=3, **rest):
    return with_grid(Document.of(network, **rest), columns)


def test_weights_lie_where_their_pixels_do_whatever_the_order_of_the_fields():
    network = pictured(dense([[[1, 2, 3, 4, 5, 6], [7, 8, 9, 10, 11, 12]]])).network
    network = rebuild(network, fields=network.structure.fields[::-1])
    grid = grid_of(network.structure)
    assert grid.weights(network, 1).tolist() == [[7, 8, 9], [10, 11, 12]]
    assert network.value(grid.weight_at(0, 1, 0)) == 4


def test_a_weight_that_is_absent_or_off_shows_as_zero():
    network = pictured(dense([[[1, 2, 3, 4, 5, 6]]])).network
    keys = network.parameter_keys
    network = remove(network.with_off([keys[4]]), [keys[1]])
    grid = grid_of(network.structure)
    assert grid.weights(network, 0).tolist() == [[1, 0, 3], [4, 0, 6]]
    assert grid.weight_at(0, 0, 1) is None


@pytest.mark.parametrize("sureness", [1, 1e4])
def test_evidence_is_the_slope_of_the_lead_even_when_softmax_is_sure(sureness):
    generator = np.random.default_rng(0)
    first, second = generator.normal(size=(5, 6)), sureness * generator.normal(size=(3, 5))
    row = generator.uniform(size=6)
    network = pictured(dense([first, second], None, ["relu", "softmax"])).network
    slopes = ((second[2] - second[0]) * (first @ row > 0)) @ first
    found = evidence(network, row, 2, 0)
    assert found.present.ravel() == pytest.approx(slopes * row)
    assert found.absent.ravel() == pytest.approx(slopes * (1 - row))
    sums = second @ (first @ row).clip(0)
    assert found.present.sum() == pytest.approx(sums[2] - sums[0])


def test_ink_runs_over_each_pixels_own_range_and_drops_the_targets():
    document = pictured(from_sizes([4, 1]), 2)
    first, target = document.structure.fields[0], document.structure.targets[0]
    document = document.with_network(change_field(document.network, first.id, low=-10, high=255, step=1))
    inked = with_ink(document.with_target(target.id, 1), np.array([[0.1, 0.25], [0, 1]]))
    assert inked.row.tolist() == [16, 0.25, 0, 1]
    assert not inked.targets


def test_mistakes_name_the_rows_and_both_classes():
    network = dense([[[1, 0, 0, 0], [0, 1, 0, 0]]], None, ["softmax"], outputs=["left", "right"])
    ids = [own.id for own in network.structure.fields + network.structure.targets]
    table = np.array([[1, 0, 0, 0, 1, 0], [0, 1, 0, 0, 1, 0], [0, 1, 0, 0, 0, 1], [1, 0, 0, 0, 0, 1]], float)
    document = pictured(network, 2, data=Dataset(dict(zip(ids, table.T, strict=True))))
    found = mistakes(document)
    assert (found.rows.tolist(), found.actual, found.said) == ([1, 3], ["left", "right"], ["right", "left"])
    assert (found.judged, found.tested) == (4, False)
    assert mistakes(replace(document, data=Dataset())) is None


def test_a_grid_takes_its_range_from_the_data_and_changes_no_prediction():
    network = from_sizes([6, 3, 2])
    table = np.arange(12.0).reshape(2, 6) * 20
    document = pictured(network, data=Dataset(dict(zip(network.structure.column, table.T, strict=True))))
    assert document.structure.image_shape == (2, 3)
    assert {(own.low, own.high) for own in document.structure.fields} == {(0, 220)}
    assert np.array_equal(document.network.predict(table), network.predict(table))
    assert with_grid(document, None).structure.image_shape is None


def test_shapes_come_squarest_first():
    assert grid_shapes(12) == [(4, 3), (3, 4), (6, 2), (2, 6)]
    assert grid_shapes(7) == []


def test_what_cannot_be_a_picture_is_refused():
    with pytest.raises(Refusal, match="at least 4 inputs"):
        pictured(from_sizes([3, 1]))
    network = from_sizes([4, 1])
    with pytest.raises(Refusal, match="x1 is a category"):
        pictured(change_field(network, network.structure.fields[0].id, categories=("a", "b")))
