import numpy as np
import pytest
from hypothesis import given, settings, strategies

from playground.core.errors import Refusal
from playground.core.learning.training import fit
from playground.formats import native
from playground.formats.links import document_from_link, is_link
from tests.formats.awkward import FUZZ

HOME = "https://playground.tensorflow.org/"
FULL = (
    f"{HOME}#activation=relu&regularization=L2&batchSize=20&dataset=spiral&regDataset=reg-gauss"
    "&learningRate=0.1&regularizationRate=0.003&noise=25&networkShape=8,5,3&seed=0.73&showTestData=false"
    "&discretize=false&percTrainData=80&x=false&y=true&xTimesY=true&xSquared=true&ySquared=false&cosX=true"
    "&sinX=false&cosY=false&sinY=true&collectStats=false&problem=classification&initZero=false&noise_hide=true"
)


def sizes(document):
    return [len(layer) for layer in document.structure.layers]


def activations(document):
    return [layer[0].activation.name for layer in document.structure.layers[1:]]


def test_a_bare_link_is_that_sites_first_screen():
    document = document_from_link(HOME)
    network, data, chosen = document.network, document.data, document.settings
    assert (sizes(document), activations(document)) == ([2, 4, 2, 1], ["tanh"] * 3)
    assert (data.pattern.name, [len(rows) for rows in data.split()]) == ("circle", [250, 250])
    assert (chosen.loss, chosen.halved, chosen.method, chosen.rate, chosen.batch) == (
        "squared",
        True,
        "descent",
        0.03,
        10,
    )
    is_bias = network.structure.is_bias
    assert network.values[is_bias].tolist() == [0.1] * 7
    assert 0.3 < np.abs(network.values[~is_bias]).max() <= 0.5
    assert set(data.targets(network.structure).ravel()) == {-1, 1}
    assert (document.view.panel, document.start) == ("train", network)
    assert "no weights" in document.story
    assert "differ" in document.story


def test_every_key_counts():
    document = document_from_link(FULL)
    structure, chosen = document.structure, document.settings
    assert [structure.name(node.id) for node in structure.inputs] == ["y", "x²", "x × y", "sin(y)"]
    assert (sizes(document), activations(document)) == ([4, 8, 5, 3, 1], ["relu"] * 3 + ["tanh"])
    assert structure.weight_count == 32 + 40 + 15 + 3
    assert (chosen.rate, chosen.batch, chosen.l1, chosen.l2) == (0.1, 20, 0, 0.003)
    assert (document.data.pattern.name, document.data.pattern.noise) == ("spiral", 0.25)
    assert len(document.data.split()[0]) == 400


def test_regression_without_hidden_layers_from_zero():
    document = document_from_link(
        f"{HOME}#problem=regression&regDataset=reg-gauss&networkShape=&initZero=true&regularization=L1&regularizationRate=1"
    )
    assert (sizes(document), activations(document)) == ([2, 1], ["linear"])
    assert (document.data.pattern.name, len(document.data)) == ("bumps", 1200)
    assert not document.network.values.any()
    assert (document.settings.l1, document.settings.l2) == (1, 0)


def test_the_seed_decides_the_start():
    first, again, other = (document_from_link(f"{HOME}#seed={seed}") for seed in (0.1, 0.1, 0.2))
    assert (first.network, first.data) == (again.network, again.data)
    assert first.network != other.network
    assert first.data != other.data


def test_it_learns_the_circle_as_that_site_does():
    document = fit(document_from_link(HOME), 200)
    rows = document.data.inputs(document.structure, document.inputs)
    assert (
        np.sign(document.network.predict(rows)) == document.data.targets(document.structure)
    ).mean() > 0.97


@pytest.mark.parametrize(
    "text",
    [
        "playground.tensorflow.org/#networkShape=3,2",
        " http://playground.tensorflow.org#networkShape=3%2C2 \n",
        "https://playground.tensorflow.org/?hl=de#noise=&amp;networkShape=9&amp;network\nShape=3,2",
        "https://school.example/copy/#x=true&networkShape=3,2",
        "#networkShape=3,2",
    ],
)
def test_links_survive_being_pasted(text):
    assert sizes(document_from_link(text)) == [2, 3, 2, 1]


@pytest.mark.parametrize(
    "text", ["", "circle", "playground.tensorflow.org.onnx", "a#dataset=1.csv", "https://example.org/#top"]
)
def test_other_text_is_no_link(text):
    assert not is_link(text)
    with pytest.raises(Refusal):
        document_from_link(text)


@pytest.mark.parametrize(
    ("pairs", "cause"),
    [
        ("activation=elu", "activation must be one of tanh"),
        ("networkShape=4,0", "networkShape"),
        ("networkShape=999999999", "5,000 nodes"),
        ("networkShape=1000,1000", "500,000 weights"),
        ("learningRate=NaN", "learningRate"),
        ("batchSize=0", "batchSize"),
        ("percTrainData=0", "percTrainData"),
        ("x=false&y=false", "every input off"),
        ("seed=" + "1" * 30_000, "20,000 characters"),
    ],
)
def test_a_bad_value_is_named(pairs, cause):
    with pytest.raises(Refusal, match=cause):
        document_from_link(f"{HOME}#{pairs}")


KEYS = [pair.partition("=")[0] for pair in FULL.partition("#")[2].split("&")]
NUMBERS = ["0", "1", "-1", "10", "50", "100", "0.5", "1e308", "1e999", "nan", "3,3", ",", "٣"]
VALUES = [*NUMBERS, "true", "false", "%ff", "\ud800", "regression", "L1", "xor"]


@settings(max_examples=200 * FUZZ)
@given(
    strategies.dictionaries(
        strategies.sampled_from(KEYS),
        strategies.sampled_from(VALUES) | strategies.text(max_size=3),
        max_size=3,
    )
)
def test_any_link_opens_or_is_refused(changes):
    try:
        document = document_from_link(FULL + "".join(f"&{key}={value}" for key, value in changes.items()))
    except Refusal as refusal:
        assert str(refusal).isprintable()
        return
    assert np.isfinite(document.network.predict(document.row)).all()
    assert native.decode(native.encode(document)).network == document.network
