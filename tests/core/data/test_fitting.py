import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn.preprocessing import StandardScaler

from playground.core.assembly import dense
from playground.core.data.fitting import fitting_document, weights_document
from playground.core.data.matching import table_inputs, with_table
from playground.core.data.scaling import with_split
from playground.core.data.survey import data_notes, survey
from playground.core.data.table import Column, Table
from playground.core.document import Document
from playground.core.errors import Refusal
from playground.core.learning.metrics import score
from playground.core.learning.training import fit
from playground.formats import native
from playground.formats.resources import resource
from playground.formats.tables import read_table, table_from_text

JOGGING = dense([[[6.2, 8.1, 0.31]]], inputs=["Time", "Speed", "Mass"], outputs=["Calories"])


def pupils():
    lines = [
        f"{n},Pupil {n} of the class,{'ab'[n % 2]},{150 + n * 7 % 30},{40 + n % 9}" for n in range(1, 41)
    ]
    lines[4], lines[5], lines[6] = "5,Eve,b,,45", "6,Fay,a,160,", "7,Gus,b,1620,44"
    return table_from_text("\n".join(["ID,Name,Group,Height,Mass", *lines]))


def test_a_fitting_network_says_what_it_did():
    document = fitting_document(pupils(), "mass")
    structure = document.structure
    assert [structure.name(node.id) for node in structure.inputs] == ["Group = a", "Group = b", "Height"]
    assert (len(document.data), document.data.labels[4], document.data.left_out) == (40, "Eve", {5})
    notes = "\n".join(data_notes(document))
    for said in (
        "“ID” is not an input: it is an id",
        "free text",
        "1 of 40 rows",
        "“Height” has 1 gap, filled with",
    ):
        assert said in notes
    assert native.decode(native.encode(document)) == document


def test_scales_come_from_the_training_rows_and_follow_them():
    document = fitting_document(pupils(), "Mass")
    height = document.structure.fields[1]
    outliers = survey(document.data, height).outliers.tolist()
    assert outliers == [6]
    for data in replace(document.data, test_share=0.5), replace(document.data, left_out=frozenset(outliers)):
        feature = with_split(document, data).structure.inputs[-1].feature
        oracle = StandardScaler().fit(data.column(height.id)[data.split()[0], None])
        assert feature.scale == pytest.approx(oracle.scale_[0], rel=0.005)
        assert feature.offset == pytest.approx(oracle.mean_[0], abs=0.005 * feature.scale)


def test_a_category_gets_an_output_each():
    network = fitting_document(pupils(), "Group").network
    assert network.output_names == ["a", "b"]
    assert network.predict([160, 45]).sum() == pytest.approx(1)


def test_plain_weights_show_the_tables_own_numbers():
    document = weights_document(table_from_text("Time,Speed,Calories\n30,3,235\n20,2,150\n"))
    assert document.network.predict(document.row).tolist() == [33]
    assert len(document.structure.layers) == 2


@pytest.mark.parametrize(
    "text",
    ["mass,Note,SPEED,Time (min)\n80,x,3,30\n", "a,b,c\n30,3,80\n", "30;3;80", "a,Calories,b,c\n30,1,3,80"],
)
def test_columns_match_by_name_or_else_by_position(text):
    assert table_inputs(JOGGING.structure, table_from_text(text)).tolist() == [[30, 3, 80]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Time,b,c\n1,2,3", "no column for Speed and Mass"),
        ("a,b\n1,2", "takes 3 inputs .* has 2 columns"),
        ("Time,Speed,Mass\n1,fast,3", "data row 1 of “Speed” holds “fast”"),
    ],
)
def test_a_table_that_does_not_fit_is_refused(text, message):
    with pytest.raises(Refusal, match=message):
        table_inputs(JOGGING.structure, table_from_text(text))


def test_rows_run_through_my_network_with_their_targets():
    document = with_table(Document.of(JOGGING), table_from_text("a,b,c,d\n30,3,80,240\n20,2,70,160\n"))
    assert document.network is JOGGING
    assert document.data.targets(document.structure).tolist() == [[240], [160]]


def test_histograms_agree_with_numpy():
    document = fitting_document(pupils(), "Group")
    height = document.structure.fields[0]
    found, values = survey(document.data, height), document.data.column(height.id)
    assert found.counts.tolist() == np.histogram(values[~np.isnan(values)], len(found.counts))[0].tolist()
    assert (found.gaps, found.outlier_counts[-1]) == (1, 1)


def test_published_tables_get_the_right_inputs_and_task(shared):
    for entry in json.loads((shared / "tables" / "manifest.json").read_text("utf-8")):
        table, truth = read_table(shared / "tables" / entry["file"]), entry["truth"]
        target = truth["target"]["index"]
        structure = fitting_document(table, table.names[target]).structure
        expected = [
            name for index, name in enumerate(table.names) if index not in [target, *truth["not_inputs"]]
        ]
        assert [field.name for field in structure.fields] == expected
        assert ("classification" if structure.targets[0].categories else "regression") in truth["target"][
            "task"
        ]


def test_the_defaults_learn_penguins():
    document = fitting_document(read_table(resource("datasets", "penguins.csv")), "species")
    assert score(fit(document)).test.accuracy >= 0.95


def test_the_defaults_learn_titanic(shared):
    document = fitting_document(read_table(shared / "tables" / "titanic.csv"), "Survived")
    assert score(fit(document)).test.accuracy >= 0.75


def test_the_penguins_example_learns_with_its_own_settings():
    document = native.decode(resource("examples", "penguins.playground").read_bytes())
    assert score(document).test.accuracy < 0.8
    assert score(fit(document)).test.accuracy >= 0.95


@pytest.mark.parametrize("target", ["species", "body_mass_g"])
def test_plain_weights_learn_without_diverging(target):
    document = weights_document(read_table(resource("datasets", "penguins.csv")), target)
    assert score(fit(document, 200)).train.loss < score(document).train.loss


def test_categories_that_would_fill_the_memory_are_refused():
    labels, values = tuple(map(str, range(50))), np.arange(100_000.0) % 50
    table = Table(tuple(Column(name, values, labels) for name in "abcde"))
    with pytest.raises(Refusal, match="250 inputs and outputs"):
        fitting_document(table)
