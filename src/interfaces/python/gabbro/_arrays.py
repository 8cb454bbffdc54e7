"""What differs between the array libraries: their types, their memory and their streams."""

from __future__ import annotations

import functools
import sys
from typing import Any, Sequence

import numpy

Array = Any

# The types that LAPACK computes in. As in numpy.linalg, integers and booleans count as float64.
_FLOATING = {
    "float32": (False, False),
    "float64": (False, True),
    "complex64": (True, False),
    "complex128": (True, True),
}
_NAMES = {kind: name for name, kind in _FLOATING.items()}


# Making the text would take as long as a launch. `typed` keeps two libraries' types from being compared.
@functools.lru_cache(typed=True)
def _name_of(dtype: Any) -> str:
    return str(dtype).rpartition(".")[2]


class Library:
    """Any library that follows the array API standard. Gabbro allocates the results, and waits for them."""

    is_numpy = False
    allocates = False
    stream = 0

    def __init__(self, xp: Any, example: Array = None) -> None:
        self.xp = xp
        self.device: Any = getattr(example, "device", None)

    def convert(self, x: Any) -> Array:
        return self.xp.asarray(x, device=self.device)

    def astype(self, x: Array, name: str) -> Array:
        return self.xp.astype(x, getattr(self.xp, name))

    def contiguous(self, x: Array, shape: tuple[int, ...]) -> Array:
        flat = self.xp.reshape(self.xp.broadcast_to(x, shape), (-1,))
        return self.xp.reshape(self.xp.asarray(flat, copy=True), shape)

    def export(self, x: Array) -> Any:
        return x

    def adopt(self, result: Any) -> Array:
        return self.xp.from_dlpack(result)

    def largest(self, x: Array, axis: int) -> Array:
        return self.xp.max(x, axis=axis)


class _NumPy(Library):
    is_numpy = True

    def convert(self, x: Any) -> Array:
        if isinstance(x, numpy.ma.MaskedArray) and numpy.ma.is_masked(x):
            raise ValueError("the array has masked elements, which Gabbro would take for numbers")
        x = numpy.asarray(x)
        is_plain = x.dtype.isnative and x.flags.aligned and not any(stride % x.itemsize for stride in x.strides)
        return x if is_plain else numpy.array(x, x.dtype.newbyteorder("="))

    def astype(self, x: Array, name: str) -> Array:
        return x.astype(name)

    def contiguous(self, x: Array, shape: tuple[int, ...]) -> Array:
        return numpy.array(numpy.broadcast_to(x, shape), order="C")


class _Jax(Library):
    def export(self, x: Array) -> Any:
        return x.block_until_ready().__dlpack__()


class _CuPy(Library):
    allocates = True

    def __init__(self, xp: Any, example: Array) -> None:
        super().__init__(xp, example)
        self.stream = xp.cuda.get_current_stream(self.device.id).ptr

    def convert(self, x: Any) -> Array:
        if isinstance(x, self.xp.ndarray):
            return x
        with self.device:
            return self.xp.asarray(x)

    def astype(self, x: Array, name: str) -> Array:
        with x.device:
            return x.astype(name)

    def contiguous(self, x: Array, shape: tuple[int, ...]) -> Array:
        with x.device:
            return self.xp.array(self.xp.broadcast_to(x, shape), order="C")

    def export(self, x: Array) -> Any:
        return x.__dlpack__(stream=-1)

    def empty(self, shape: tuple[int, ...], name: str, by_columns: bool) -> tuple[Array, int]:
        with self.device:
            x = (
                self.xp.empty((*shape[:-2], shape[-1], shape[-2]), name).swapaxes(-1, -2)
                if by_columns
                else self.xp.empty(shape, name)
            )
        return x, x.data.ptr


class _Torch(Library):
    allocates = True

    def __init__(self, xp: Any, example: Array) -> None:
        super().__init__(xp, example)
        if example.is_cuda:
            self.stream = xp.cuda.current_stream(self.device).cuda_stream

    def convert(self, x: Any) -> Array:
        if not isinstance(x, self.xp.Tensor):
            return self.xp.as_tensor(numpy.asarray(x), device=self.device)
        if x.requires_grad and self.xp.is_grad_enabled():
            raise ValueError(
                "the tensor requires a gradient, which Gabbro cannot give; pass tensor.detach() if none is needed"
            )
        return x.resolve_conj().resolve_neg() if x.is_conj() or x.is_neg() else x

    def astype(self, x: Array, name: str) -> Array:
        return x.to(getattr(self.xp, name))

    def contiguous(self, x: Array, shape: tuple[int, ...]) -> Array:
        return x.expand(shape).clone(memory_format=self.xp.contiguous_format)

    def export(self, x: Array) -> Any:
        return self.xp.utils.dlpack.to_dlpack(x)

    def empty(self, shape: tuple[int, ...], name: str, by_columns: bool) -> tuple[Array, int]:
        try:
            x = self.xp.empty(
                (*shape[:-2], shape[-1], shape[-2]) if by_columns else shape,
                dtype=getattr(self.xp, name),
                device=self.device,
            )
        except self.xp.cuda.OutOfMemoryError as error:
            raise MemoryError(str(error)) from None
        return x.mT if by_columns else x, x.data_ptr()

    def largest(self, x: Array, axis: int) -> Array:
        return x.amax(axis)


NUMPY = _NumPy(numpy)


def _own_library(x: Any) -> Library | None:
    """None for what NumPy takes: its own arrays, lists and numbers."""
    if isinstance(x, (numpy.ndarray, numpy.generic, list, tuple)):
        return None
    for module, name, kind in (("torch", "Tensor", _Torch), ("cupy", "ndarray", _CuPy)):
        if module in sys.modules and isinstance(x, getattr(sys.modules[module], name)):
            return kind(sys.modules[module], x)
    if "jax" in sys.modules and isinstance(x, sys.modules["jax"].Array):
        if isinstance(x, sys.modules["jax"].core.Tracer):
            raise TypeError("the array is being traced, as under jax.jit or jax.grad, and Gabbro needs its values")
        return _Jax(sys.modules["jax"].numpy, x)
    return Library(x.__array_namespace__(), x) if hasattr(x, "__array_namespace__") else None


def library_of(*arrays: Any) -> Library:
    """That of the first array which is not NumPy's."""
    found = list(filter(None, map(_own_library, arrays)))
    if len(found) > 1 and any(library.xp is not found[0].xp for library in found):
        raise TypeError("the arrays are of different libraries: " + " and ".join(x.xp.__name__ for x in found))
    return found[0] if found else NUMPY


@functools.cache
def _wanted_types(names: tuple[str, ...], are_integers: tuple[bool, ...]) -> tuple[str, ...]:
    values = [name for name, is_integer in zip(names, are_integers, strict=True) if not is_integer]
    indices = [name for name, is_integer in zip(names, are_integers, strict=True) if is_integer]
    try:
        kinds = [_FLOATING["float64" if name.startswith(("int", "uint", "bool")) else name] for name in values]
    except KeyError as error:
        raise TypeError(f"array type {error.args[0]} is unsupported in linalg") from None
    if not all(name.startswith(("int", "uint")) for name in indices):
        raise TypeError("indices and pivots must be integers")
    floating = _NAMES[any(is_complex for is_complex, _ in kinds), any(is_double for _, is_double in kinds)]
    # One list of indices is pivots, which are int32. A sparse matrix has two, which may be wider.
    integer = "int32" if len(indices) == 1 or set(indices) == {"int32"} else "int64"
    return tuple(integer if is_integer else floating for is_integer in are_integers)


def prepare(objects: Sequence[Any], are_integers: Sequence[bool]) -> tuple[Library, list[Array]]:
    """Makes arrays of one library and one floating-point type, except of those that are indices."""
    library = library_of(*objects)
    arrays = list(map(library.convert, objects))
    names = tuple([_name_of(x.dtype) for x in arrays])
    wanted = _wanted_types(names, tuple(are_integers))
    if wanted != names:
        arrays = [x if name == to else library.astype(x, to) for x, name, to in zip(arrays, names, wanted, strict=True)]
    return library, arrays


def floating(*objects: Any) -> tuple[Library, list[Array]]:
    if all(type(x) is numpy.ndarray and x.dtype == numpy.float64 for x in objects):
        return NUMPY, list(objects)
    return prepare(objects, [False] * len(objects))


def is_writable(x: Array) -> bool:
    if isinstance(x, numpy.ndarray):
        return bool(x.flags.writeable)
    return library_of(x).allocates and not getattr(x, "requires_grad", False)
