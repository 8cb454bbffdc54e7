"""Dense, batched and sparse linear algebra on NumPy, CuPy, PyTorch and JAX arrays.

See `gabbro.linalg` and `gabbro.sparse`.
"""

from . import _core, linalg, sparse

__version__: str = _core.version

has_gpu: bool = _core.has_gpu
"""Whether this build takes arrays on a GPU."""

__all__ = ["__version__", "has_gpu", "linalg", "sparse"]
