import itertools
import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given
from sklearn.linear_model import Perceptron
from sklearn.neural_network import MLPClassifier, MLPRegressor

import playground
from playground.core.assembly import dense, from_sizes
from playground.core.data.dataset import Dataset
from playground.core.document import Document
from playground.core.learning.losses import chunk_rows, loss, uses_cross_entropy
from playground.core.learning.metrics import score
from playground.core.learning.run import LARGEST, Run
from playground.core.learning.samples import Samples
from playground.core.learning.settings import Settings
from playground.core.learning.training import fit, one_update, randomised, train
from tests.oracle import SMOOTH, predictions, random_network, random_row, seeds

GATES = np.array(list(itertools.product([0.0, 1.0], repeat=2)))


def rows_for(network, count, seed=0):
    generator = np.random.default_rng(seed)
    x = generator.normal(size=(count, len(network.input_names)))
    return x, generator.normal(size=(count, len(network.output_names)))


def matrices(network):
    """Each layer as [to][from], with the biases in the last column."""
    structure = network.structure
    layers = zip(structure.layers[1:], structure.layer_spans[1:], strict=True)
    return [network.values[span].reshape(len(layer), -1) for layer, span in layers]


@pytest.mark.parametrize(
    ("weights", "row", "target", "rate", "expected"),
    [
        ([0.5], [0.5], 0.8, 1, {0: 0.25, 1: 0.3875, 2: 0.490625, 19: 0.7976744445781151}),
        ([0.5], [2], 0.8, 1, {0: 1, 1: 0.2, 2: 2.6, 3: -4.6, 4: 17, 19: -232452292.6}),
        ([0.5], [2], 0.8, 0.1, {0: 1, 1: 0.92, 2: 0.872}),
        ([0.1, 0.2, -0.1], [8.5, 0.65, 1.2], 1, 0.3, {0: 0.86, 1: 0.938225, 2: 0.97274178125}),
    ],
)
def test_published_predictions_before_each_update(weights, row, target, rate, expected):
    network = dense([[weights]])
    network = network.with_frozen(network.parameter_keys[: len(weights) // 3])
    for updates, prediction in expected.items():
        run = playground.train(network, [row], [[target]], rate=rate, batch=1, epochs=updates, shuffle=False)
        assert run.network.predict(row)[0] == pytest.approx(prediction, rel=1e-12)
        assert len(run.losses) == updates
    assert network.values.tolist() == weights


def test_mazurs_example():
    weights = [[[0.15, 0.2], [0.25, 0.3]], [[0.4, 0.45], [0.5, 0.55]]]
    network = dense(weights, [[0.35, 0.35], [0.6, 0.6]], ["sigmoid", "sigmoid"])
    network = network.with_frozen(key for key in network.parameter_keys if key[0] is None)
    row, targets, settings = np.array([0.05, 0.1]), np.array([0.01, 0.99]), Settings(rate=0.5)
    update = one_update(network, settings, row, targets)
    close = {"abs": 5e-9}
    assert update.outputs[2:, 0] == pytest.approx(
        [0.593269992, 0.596884378, 0.75136507, 0.772928465], **close
    )
    assert update.loss == pytest.approx(0.298371109, **close)
    assert update.gradient[[6, 0]] == pytest.approx([0.082167041, 0.000438568], **close)
    first = [0.149780716, 0.19956143, 0.35, 0.24975114, 0.29950229, 0.35]
    second = [0.35891648, 0.408666186, 0.6, 0.51130127, 0.561370121, 0.6]
    assert update.values == pytest.approx(first + second, **close)
    assert loss(update.network, settings, row, targets) == pytest.approx(0.291027774, **close)
    assert train(network, row, targets, rate=0.5, epochs=1).network == update.network


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("method", ["descent", "momentum", "adam"])
@pytest.mark.parametrize(
    ("hidden", "output", "outputs", "l2", "count"),
    [("tanh", "linear", 2, 0, 47), ("relu", "softmax", 3, 0.02, 40), ("tanh", "sigmoid", 1, 0.1, 40)],
)
def test_agrees_with_scikit_learn_from_the_same_start(method, hidden, output, outputs, l2, count):
    network = from_sizes([3, 5, 4, outputs], hidden, output, seed=3)
    x, y = rows_for(network, count)
    labels = y if output == "linear" else y.argmax(axis=1) if outputs > 1 else y[:, 0] > 0
    y = y if output == "linear" else np.eye(3)[labels] if outputs > 1 else labels * 1.0
    peer = (MLPRegressor if output == "linear" else MLPClassifier)(
        hidden_layer_sizes=(5, 4), activation=hidden, solver="adam" if method == "adam" else "sgd",
        momentum=0.9 * (method == "momentum"), nesterovs_momentum=False, alpha=10 * l2, batch_size=10,
        learning_rate_init=0.02, shuffle=False, max_iter=1, warm_start=True,
    ).fit(x, labels)  # fmt: skip
    for matrix, weights, biases in zip(matrices(network), peer.coefs_, peer.intercepts_, strict=True):
        weights[...], biases[...] = matrix[:, :-1].T, matrix[:, -1]
    peer.set_params(max_iter=30, n_iter_no_change=99).fit(x, labels)
    kind = "squared" if output == "linear" else "cross_entropy"
    run = train(network, x, y, loss=kind, method=method, rate=0.02, batch=10, epochs=30, shuffle=False, l2=l2)
    for matrix, weights, biases in zip(matrices(run.network), peer.coefs_, peer.intercepts_, strict=True):
        assert matrix == pytest.approx(np.column_stack([weights.T, biases]), abs=1e-9)
    if not l2:  # Theirs is a mean over the outputs too, and would include the penalty.
        assert run.losses == pytest.approx(outputs * np.array(peer.loss_curve_[1:]))


def loss_by_hand(network, settings, rows, targets):
    total, entropy = 0.0, uses_cross_entropy(network.structure, settings)
    counted = [pair for pair in zip(rows, targets, strict=True) if not np.isnan(pair[1]).all()]
    for row, wanted in counted:
        for node, *pair in zip(network.structure.outputs, predictions(network, row), wanted, strict=True):
            said, target = ((value - node.feature.offset) / node.feature.scale for value in pair)
            name = node.activation.name
            if math.isnan(target):
                continue
            if not entropy:
                total += (said - target) ** 2 / (2 if settings.halved else 1)
            elif name.endswith("softmax"):
                total -= target * (said if name == "log_softmax" else math.log(said))
            else:
                p, t = ((1 + said) / 2, (1 + target) / 2) if name == "tanh" else (said, target)
                assume(1e-5 < p < 1 - 1e-5)
                total -= t * math.log(p) + (1 - t) * math.log(1 - p)
    return total / len(counted) if settings.over_rows == "mean" else total


@given(seeds)
def test_gradients_match_finite_differences_on_any_graph(seed):
    """With scaled outputs, missing targets, penalties, and frozen and switched-off parameters."""
    network = random_network(seed, SMOOTH if seed % 2 else ("sigmoid", "tanh"), most_hidden=4)
    generator = np.random.default_rng(seed)
    rows = np.array([random_row(network, seed + n) for n in range(3)])
    targets = generator.uniform(0, 1, (3, len(network.output_names)))
    targets[1:][generator.random(targets[1:].shape) < 0.4] = np.nan
    pick = generator.integers(2, size=4).tolist()
    kind, over_rows = ("squared", "cross_entropy")[pick[0]], ("mean", "sum")[pick[1]]
    settings = Settings(kind, bool(pick[2]), over_rows, rate=0.1, l1=0.02 * pick[3], l2=0.05 * pick[3])

    def penalised(values):
        weights = values[~network.structure.is_bias]
        penalty = settings.l1 * abs(weights).sum() + settings.l2 / 2 * weights @ weights
        return loss_by_hand(network.with_values(values), settings, rows, targets) + penalty

    nudges = 1e-6 * np.eye(len(network.values))
    slopes = np.array([penalised(network.values + n) - penalised(network.values - n) for n in nudges]) / 2e-6
    update, free = one_update(network, settings, rows, targets), network.trainable
    assert update.loss == pytest.approx(loss_by_hand(network, settings, rows, targets))
    assert loss(network, settings, rows, targets) == pytest.approx(update.loss)
    assert update.gradient[free] == pytest.approx(slopes[free], rel=1e-4, abs=1e-5)
    assert update.values[free] == pytest.approx((network.values - 0.1 * update.gradient)[free])
    assert (update.values[~free] == network.values[~free]).all()
    if free.any():
        run = Run(network, settings, Samples.of(network.structure, rows, targets))
        run.advance(1)
        assert run.network.values == pytest.approx(update.values, abs=1e-12)


def test_a_lone_step_learns_as_scikit_learns_perceptron_does():
    x = np.random.default_rng(1).normal(size=(30, 2))
    y = x @ [1, -2] > 0.3
    network = dense([[[0.3, 0.4]]], [[0.1]], ["step"])
    run = train(network, x, y, rate=0.5, batch=1, epochs=7, shuffle=False, halved=False)
    peer = Perceptron(eta0=0.5, max_iter=7, tol=None, shuffle=False).fit(x, y, [[0.3, 0.4]], [0.1])
    assert run.network.values == pytest.approx([*peer.coef_[0], *peer.intercept_])


def test_a_perceptron_learns_from_the_outputs_that_are_shown():
    network = dense(
        [[[0.7, 0.1]]], [[-0.8]], ["step"]
    )  # For 1, 1 the sum is 0 by hand, and −1e-16 in binary.
    assert train(network, GATES, [0, 0, 0, 1], rate=0.1, batch=1, epochs=3).network == network


def test_steps_behind_steps_are_refused_unless_frozen():
    network = dense([[[1, 1], [1, 1]], [[0, 0]]], [[-0.5, -1.5], [0]], ["step", "step"])
    with pytest.raises(ValueError, match="sigmoid"):
        train(network, GATES, [0, 1, 1, 0])
    run = train(network.with_frozen(network.parameter_keys[:6]), GATES, [0, 1, 1, 0], rate=0.1, batch=1)
    assert run.network.predict(GATES)[:, 0].tolist() == [0, 1, 1, 0]


@pytest.mark.parametrize("batch", [1, None])
def test_divergence_stops_at_the_very_last_weights_that_fit(batch):
    run = train(dense([[[0.5]]]), [2] * 7, [0.8] * 7, rate=1, batch=batch, epochs=500)
    assert run.diverged
    assert LARGEST / 3 <= abs(run.network.values[0]) < LARGEST
    assert np.isfinite(run.losses).all()


@pytest.mark.parametrize("batch", [7, None])
def test_a_run_is_the_same_however_it_is_cut_up(batch):
    network = from_sizes([2, 30, 30, 1])
    samples = Samples.of(
        network.structure, *rows_for(network, 45 if batch else 2 * chunk_rows(network.structure) + 5)
    )
    whole, cut = (Run(network, Settings(method="adam", batch=batch), samples, seed=4) for _ in range(2))
    whole.advance(20)
    while cut.updates < 20:
        if cut.advance(min(3, 20 - cut.updates), deadline=0):
            cut.reload(cut.network, cut.learner.settings, samples)
    assert cut.network == whole.network
    assert cut.epochs == whole.epochs


def test_a_batch_too_large_to_send_at_once_makes_the_same_update():
    network = from_sizes([2, 30, 30, 1])
    x, y = rows_for(network, 2 * chunk_rows(network.structure) + 5)
    run, update = train(network, x, y, epochs=1), one_update(network, Settings(), x, y)
    assert run.network.values == pytest.approx(update.values, abs=1e-12)
    assert run.losses == pytest.approx([update.loss])


def test_float32_never_rewrites_a_frozen_weight():
    network = from_sizes([200, 60, 2])
    network = network.with_frozen(network.parameter_keys[:50])
    x, y = rows_for(network, 20)
    values = train(network, x, y, epochs=1, l2=0.1).network.values
    assert (values[:50] == network.values[:50]).all()
    assert values == pytest.approx(one_update(network, Settings(l2=0.1), x, y).values, abs=1e-6)


def test_shuffling_follows_the_seed():
    network = from_sizes([2, 3, 1])
    runs = [
        train(network, *rows_for(network, 20), batch=3, epochs=2, seed=seed).network for seed in (1, 1, 2)
    ]
    assert runs[0] == runs[1] != runs[2]


@pytest.mark.parametrize(
    ("x", "y", "options", "message"),
    [
        ([[1, 2, 3]], [1], {}, "2 inputs, but 3"),
        (GATES, [1, 2, 3], {}, "4 rows of inputs, but 3"),
        (GATES, GATES, {}, "1 outputs, but each row has 2"),
        ([[1, np.nan]], [1], {}, "missing"),
        (GATES, [np.nan] * 4, {}, "nothing to learn"),
        (GATES, [1] * 4, {"loss": "cross_entropy"}, "chances"),
        (GATES, [1] * 4, {"method": "sgd"}, "descent, momentum, adam"),
        (GATES, [1] * 4, {"rate": math.nan}, "learning rate"),
        (GATES, [1] * 4, {"batch": 0}, "batch"),
        (GATES, [1] * 4, {"epochs": -1}, "epochs"),
    ],
)
def test_bad_arguments_name_their_cause(x, y, options, message):
    with pytest.raises(ValueError, match=message):
        train(from_sizes([2, 1]), x, y, **options)


def test_cross_entropy_refuses_targets_that_a_sigmoid_cannot_reach():
    with pytest.raises(ValueError, match="from 0 to 1"):
        train(from_sizes([2, 1], output="sigmoid"), GATES, [-1, 1, 1, 1], loss="cross_entropy")


def test_fit_finds_a_line_and_leaves_the_test_rows_unseen():
    network = dense([[[0.0]]], [[0.0]])
    x = np.linspace(-1, 1, 50)
    data = Dataset({1: x, 2: 3 * x + 1})
    spoilt = data.column(2).copy()
    spoilt[data.split()[1]] = 99
    document = Document.of(
        network, data=replace(data, columns={1: x, 2: spoilt}), settings=Settings(rate=0.3)
    )
    fitted = fit(document)
    assert fitted.network.values == pytest.approx([3, 1], abs=1e-3)
    assert fitted.start == network
    assert score(fitted).test.loss > 1000


def test_randomise_makes_a_new_start_and_spares_frozen_weights():
    network = from_sizes([2, 3, 1])
    network = network.with_frozen(network.parameter_keys[:1])
    once = randomised(Document.of(network), network.trainable)
    assert once.start == once.network != network
    assert once.network.values[0] == network.values[0]
    assert randomised(once, network.trainable).network != once.network


def test_the_epoch_never_runs_back_when_the_rows_change():
    network = from_sizes([2, 3, 1])
    samples = Samples.of(network.structure, *rows_for(network, 40))
    run = Run(network, Settings(batch=10), samples)
    run.advance(6)
    assert run.epochs == 1.5
    run.reload(run.network, Settings(batch=10), samples[:30])
    assert run.epochs == 2
