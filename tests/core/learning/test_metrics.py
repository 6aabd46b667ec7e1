import numpy as np
import pytest
from sklearn import metrics

from playground.core.assembly import from_sizes
from playground.core.data.dataset import Dataset
from playground.core.document import Document
from playground.core.learning.metrics import score
from playground.core.learning.settings import Settings


def document_for(network, y, **settings):
    structure = network.structure
    x = np.random.default_rng(2).normal(size=(len(y), len(structure.fields)))
    ids = [field.id for field in structure.fields + structure.targets]
    data = Dataset(dict(zip(ids, np.column_stack([x, y]).T, strict=True)), test_share=0.3)
    test = data.split()[1]
    return Document.of(network, data=data, settings=Settings(**settings)), y[test], network.predict(x[test])


@pytest.mark.parametrize("count", [100, 40_000])
def test_classes(count):
    y = np.eye(3)[np.random.default_rng(0).integers(3, size=count)]
    document, actual, said = document_for(from_sizes([2, 4, 3], output="softmax"), y, loss="cross_entropy")
    marks, classes = score(document).test, (actual.argmax(axis=1), said.argmax(axis=1))
    assert marks.loss == pytest.approx(metrics.log_loss(actual, said))
    assert marks.accuracy == metrics.accuracy_score(*classes)
    assert (marks.confusion() == metrics.confusion_matrix(*classes)).all()
    assert marks.r2 is None


@pytest.mark.parametrize(("output", "no"), [("tanh", -1), ("sigmoid", 0), ("linear", 0)])
def test_yes_or_no_is_cut_halfway_between_the_targets(output, no):
    y = np.random.default_rng(0).choice([no, 1.0], 100)
    document, actual, said = document_for(from_sizes([2, 4, 1], output=output), y)
    assert (
        score(document).test.confusion() == metrics.confusion_matrix(actual == 1, said >= (no + 1) / 2)
    ).all()


def test_numbers():
    y = np.random.default_rng(0).normal(size=(100, 2))
    document, actual, said = document_for(from_sizes([2, 4, 2]), y, halved=False)
    marks = score(document).test
    assert marks.loss == pytest.approx(2 * metrics.mean_squared_error(actual, said))
    assert marks.r2 == pytest.approx(metrics.r2_score(actual, said))
    assert marks.accuracy is None


def test_typed_targets_stand_in_for_rows_and_follow_edits():
    document = Document.of(from_sizes([1, 1]).with_values([2, 1]))
    assert score(document).judged is None
    document = document.with_target(2, 5)
    assert score(document).train.loss == 2
    assert score(document.with_values({1: 2})).train.loss == 0
