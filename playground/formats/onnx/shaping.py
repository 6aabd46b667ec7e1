"""Operators that only make, move or relabel numbers."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index
from onnx import TensorProto, helper

from playground.formats.onnx.algebra import Unsupported
from playground.formats.onnx.step import Step, varies
from playground.formats.onnx.tensors import Array, type_name

FRACTIONS = (TensorProto.FLOAT, TensorProto.DOUBLE)


def _constant(step: Step) -> Array:
    names = ("value", "value_float", "value_floats", "value_int", "value_ints", "value_strings")
    values = [value for name in names if (value := step.attribute(name)) is not None]
    if len(values) != 1:
        raise Unsupported(f"with {', '.join(sorted(step.unread)) or 'no single value'}")
    return np.asarray(values[0])


def _constant_of_shape(step: Step) -> Array:
    shape = step.needed(0).tolist()
    step.reserve([abs(size) for size in shape])
    return np.full(shape, step.attribute("value", np.zeros(1)).reshape(()))


def _shape(step: Step) -> Array:
    return np.array(step.inputs[0].shape[step.attribute("start", 0) : step.attribute("end")], np.int64)


def _dropout(step: Step) -> Any:
    step.harmless("ratio", "seed")
    training = step.constant(2)
    if (training is not None and training.any()) or not step.attribute("is_test", 1):
        raise Unsupported("in training mode, where it drops values at random")
    return step.inputs[0]


def _cast(step: Step) -> Any:
    step.harmless("saturate", "round_mode")  # They concern 8-bit fractions only.
    value, to = step.inputs[0], step.attribute("to")
    to = TensorProto.DataType.Value(to) if isinstance(to, str) else to
    kind = helper.tensor_dtype_to_np_dtype(to)
    if to in FRACTIONS:
        return value if varies(value) else value.astype(kind).astype(np.float64)
    if varies(value) or kind.kind not in "iub":
        raise Unsupported(f"to turn values into {type_name(to)}")
    return value.astype(kind)


def _cast_like(step: Step) -> Any:
    step.harmless("saturate", "round_mode")
    value, like = step.inputs
    if like.dtype.kind not in "fO":
        raise Unsupported("to turn values into whole numbers")
    return value if varies(value) else value.astype(np.float64)


def _flatten(step: Step) -> Any:
    value, axis = step.inputs[0], step.attribute("axis")
    if abs(axis) > value.ndim:
        raise ValueError(f"there is no axis {axis}")
    return value.reshape(math.prod(value.shape[:axis]), math.prod(value.shape[axis:]))


def _reshape(step: Step) -> Any:
    value, shape, literal = step.inputs[0], step.whole_numbers("shape", 1) or [], step.attribute("allowzero")
    if min(shape, default=0) < -1:
        raise ValueError("a size is negative")
    return value.reshape([size if size or literal else value.shape[axis] for axis, size in enumerate(shape)])


def _squeeze(step: Step) -> Any:
    axes = step.whole_numbers("axes", 1)
    return step.inputs[0].squeeze(tuple(axes) if axes else None)


def _unsqueeze(step: Step) -> Any:
    return np.expand_dims(step.inputs[0], tuple(step.whole_numbers("axes", 1) or ()))


def _expand(step: Step) -> Array:
    shape = np.broadcast_shapes(step.inputs[0].shape, tuple(step.needed(1).tolist()))
    step.reserve(shape)
    return np.broadcast_to(step.inputs[0], shape)


def _concat(step: Step) -> Any:
    step.reserve([sum(part.size for part in step.inputs)])
    return np.concatenate(step.inputs, step.attribute("axis", 1))


def _gather(step: Step, axis: int | None = None) -> Array:
    value, places = step.inputs[0], step.needed(1)
    axis = step.attribute("axis") if axis is None else axis
    step.reserve([places.size, value.size // max(value.shape[axis], 1)])
    return np.asarray(value.take(places.ravel(), axis).reshape(_spliced(value.shape, axis, places.shape)))


def _spliced(shape: tuple[int, ...], axis: int, new: tuple[int, ...]) -> tuple[int, ...]:
    axis = normalize_axis_index(axis, len(shape))
    return (*shape[:axis], *new, *shape[axis + 1 :])


def _extract_features(step: Step) -> Array:
    value, places = np.atleast_2d(step.inputs[0]), step.needed(1)
    step.inputs = [value, places.ravel()]
    return _gather(step, -1)


def _slice(step: Step) -> Any:
    value = step.inputs[0]
    starts, ends, axes, strides = (
        step.whole_numbers(name, place) or []
        for place, name in enumerate(("starts", "ends", "axes", "steps"), 1)
    )
    cuts = [slice(None)] * value.ndim
    for start, end, axis, stride in zip(
        starts, ends, axes or range(len(starts)), strides or [1] * len(starts), strict=True
    ):
        # Going backwards from before the first place, Python gives nothing, and ONNX starts at the first.
        cuts[axis] = slice(max(start, -value.shape[axis]), end, stride)
    return value[(*cuts, ...)]


def _split(step: Step) -> list[Array]:
    value, axis, count = step.inputs[0], step.attribute("axis", 0), len(step.node.output)
    length, sizes = value.shape[axis], step.whole_numbers("split", 1)
    if step.attribute("num_outputs", count) != count or (sizes and (sum(sizes) != length or min(sizes) < 0)):
        raise ValueError("the parts do not add up to the whole")
    return np.split(value, np.cumsum(sizes or [math.ceil(length / count)] * count)[:-1], axis)


OPERATORS: dict[str, Callable[[Step], Any]] = {
    "Constant": _constant,
    "ConstantOfShape": _constant_of_shape,
    "Shape": _shape,
    "Identity": lambda step: step.inputs[0],
    "Dropout": _dropout,
    "Cast": _cast,
    "CastLike": _cast_like,
    "Flatten": _flatten,
    "Reshape": _reshape,
    "Squeeze": _squeeze,
    "Unsqueeze": _unsqueeze,
    "Transpose": lambda step: step.inputs[0].transpose(step.attribute("perm")),
    "Expand": _expand,
    "Concat": _concat,
    "Gather": _gather,
    "Slice": _slice,
    "Split": _split,
    "ai.onnx.ml.ArrayFeatureExtractor": _extract_features,
}
