"""The numbers that a model stores, in its own file or in files beside it."""

import math
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from playground.core.errors import Refusal
from playground.core.limits import check_network_size

type Array = np.ndarray[Any, Any]


def stored(tensor: TensorProto, folder: Path) -> Array:
    """Fractions come as float64, whole numbers as they are, and text as strings."""
    if min(tensor.dims, default=0) < 0:
        raise ValueError(f"{tensor.name} has a negative size")
    check_network_size(0, math.prod(tensor.dims))
    if tensor.data_type == TensorProto.STRING:
        return texts(list(tensor.string_data)).reshape(tuple(tensor.dims))
    if tensor.data_location == TensorProto.EXTERNAL:
        data = _external(tensor, folder)
        tensor = TensorProto(dims=tensor.dims, data_type=tensor.data_type, raw_data=data)
    array = numpy_helper.to_array(tensor)
    if array.dtype.kind not in "fiub":
        raise Refusal(
            f"The model stores numbers of the type {type_name(tensor.data_type)}, which the app cannot read."
        )
    return array.astype(np.float64) if array.dtype.kind == "f" else array


def texts(items: list[bytes]) -> Array:
    """Of variable width, so that one long name does not make all the others as large."""
    return np.array([item.decode(errors="replace") for item in items], np.dtypes.StringDType())


def type_name(code: int) -> str:
    return str(TensorProto.DataType.Name(code)).lower()


def _external(tensor: TensorProto, folder: Path) -> bytes:
    entries = {entry.key: entry.value for entry in tensor.external_data}
    location, home = entries.get("location", ""), folder.resolve()
    written = PureWindowsPath(location)  # Knows both kinds of slash, and drives and shares too.
    outside = Refusal(
        f"The model's weights are said to be in {location}, which is outside the model's folder."
    )
    if written.anchor or ".." in written.parts:
        raise outside
    size = math.prod(tensor.dims) * helper.tensor_dtype_to_np_dtype(tensor.data_type).itemsize
    try:
        path = home.joinpath(*written.parts).resolve()
        if not path.is_relative_to(home):
            raise outside
        if not path.is_file():
            raise Refusal(
                f"The model keeps its weights in {location}, which is missing. Put that file beside it."
            )
        with path.open("rb") as file:
            file.seek(int(entries.get("offset", 0)))
            data = file.read(size)
    except OSError as error:
        raise Refusal(f"Cannot read the model's weights from {location}: {error}.") from error
    if len(data) != size or int(entries.get("length", size)) != size:
        raise Refusal(f"{location} is cut short or belongs to another model: it lacks some of the weights.")
    return data
