"""Arrays of every library that is installed, in many shapes, types and layouts."""

import importlib
import os

import numpy as np
import pytest
from hypothesis import strategies as st

import gabbro

TYPES = [np.dtype(dict(s="float32", d="float64", c="complex64", z="complex128")[x]) for x in gabbro._core.precisions]
needs_double = pytest.mark.skipif(np.float64 not in TYPES, reason="double precision is not built")
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


def _installed(name):
    try:
        return importlib.import_module(name)
    except ImportError:
        return None


torch, jax = _installed("torch"), _installed("jax")
cupy = _installed("cupy") if gabbro.has_gpu else None

# Each makes an array of its library from one of NumPy's.
LIBRARIES = {"numpy": np.array}
if torch:
    LIBRARIES["torch"] = torch.tensor
if torch and gabbro.has_gpu and torch.cuda.is_available():
    LIBRARIES["torch on the GPU"] = lambda x: torch.tensor(x, device="cuda")
if cupy:
    LIBRARIES["cupy"] = cupy.array
if jax:
    jax.config.update("jax_enable_x64", True)
    LIBRARIES["jax"] = lambda x: jax.device_put(x, jax.devices(None if gabbro.has_gpu else "cpu")[0])


def to_numpy(x):
    return x.resolve_conj().cpu().numpy() if hasattr(x, "cpu") else x.get() if hasattr(x, "get") else np.asarray(x)


batches = st.sampled_from([(), (), (), (1,), (0,), (5,), (2, 3), (2, 0, 1)])
orders = st.sampled_from([0, 1, 2, 3, 3, 4, 5, 8, 17, 40, 100])
positive_orders = orders.filter(bool)


class Case:
    """The inputs of one call: of one library and type, each in a layout of its own."""

    def __init__(self, data, library):
        self.draw, self.library = data.draw, library
        self.dtype = self.draw(st.sampled_from(TYPES))
        self.real = np.finfo(self.dtype).dtype
        self.random = np.random.default_rng(self.draw(st.integers(0, 1 << 16)))
        self.given = []

    def general(self, *shape):
        x = self.random.uniform(-1, 1, shape)
        return (x + 1j * self.random.uniform(-1, 1, shape) if self.dtype.kind == "c" else x).astype(self.dtype)

    def tame(self, batch, m, n):
        """Well conditioned, as are its triangles."""
        return (self.general(*batch, m, n) * (0.5 / (max(m, n) + 1) ** 0.5) + 2 * np.eye(m, n)).astype(self.dtype)

    def shuffled(self, batch, m, n):
        return self.tame(batch, m, n)[..., self.random.permutation(m), :]

    def hermitian(self, batch, n):
        a = self.tame(batch, n, n)
        return (a + a.conj().swapaxes(-1, -2)) / 2

    def give(self, x):
        """An array of the library with the values of x. It must still have them when the results are checked."""
        make = LIBRARIES[self.library]
        layout = self.draw(st.sampled_from(["plain", "turned", "gapped", "reversed", "stack last"]))
        if layout == "turned" and x.ndim >= 2:
            made = make(np.ascontiguousarray(x.swapaxes(-1, -2))).swapaxes(-1, -2)
        elif layout == "stack last" and x.ndim >= 3:
            made = make(np.ascontiguousarray(x.swapaxes(0, -1))).swapaxes(0, -1)
        elif layout == "gapped":
            made = make(np.repeat(x, 2, axis=-1))[..., 1::2]
        elif layout == "reversed" and not self.library.startswith("torch"):
            made = make(x[..., ::-1].copy())[..., ::-1]
        else:
            made = make(np.ascontiguousarray(x))
        self.given.append((made, x))
        return made

    def take(self, result):
        """As NumPy's, once it is known to be of the inputs' kind."""
        example = self.given[0][0]
        assert isinstance(result, (type(example), np.generic) if self.library == "numpy" else type(example))
        assert self.library == "numpy" or result.device == example.device
        for made, x in self.given:
            np.testing.assert_array_equal(to_numpy(made), x)
        return to_numpy(result)

    def expect(self, result, expected, terms=1):
        self.expect_near(self.take(result), expected, terms)

    def expect_near(self, actual, expected, terms=1):
        expected = np.asarray(expected)
        assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype)
        bound = 30 * np.finfo(self.dtype).eps * max(terms, 1) ** 0.5 * np.abs(expected).max(initial=0)
        np.testing.assert_allclose(actual, expected, rtol=0, atol=bound)

    def expect_orthonormal(self, q):
        products = q.conj().swapaxes(-1, -2) @ q
        self.expect_near(products, np.broadcast_to(np.eye(q.shape[-1], dtype=q.dtype), products.shape), q.shape[-2])
