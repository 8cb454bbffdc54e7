"""Every speed case: the tester's arguments, the peer that it is compared with, and the least ratio that it is held to.

A group is one page of docs/results. Cases with the same name and target share a row of its table.
"""

from dataclasses import dataclass
from typing import Dict, List, Optional, Tuple

SCALARS = {"d": "double", "s": "float", "c": "complex float", "z": "complex double"}

# The tester's name for each peer. "best" is the fastest case of the same routine, at an order within 15%.
# "fastest" is the faster of the vendor and MAGMA in the same run, and "any" is that too if one of them is missing.
PEERS = {
    "vendor": "the vendor",
    "lapack": "LAPACK",
    "magma": "MAGMA",
    "fastest": "the faster of the vendor and MAGMA",
    "any": "the fastest peer",
    "scalapack": "ScaLAPACK",
    "copy": "a copy",
    "double": "Gabbro in double",
    "in_core": "Gabbro in core",
    "single": "the plain call",
    "apart": "its two calls",
    "TeamLU": "TeamLU",
    "Kernels": "Kokkos Kernels",
    "best": "its best case",
    "gemm": "the rate of GEMM",
    "half_second": "a time of 0.5 s",
    "jacobi": "CG with Jacobi",
    "first": "the first set-up",
    "separate": "a solve for each",
    "block_diagonal": "one block-diagonal solve",
    "hypre": "hypre",
}


@dataclass(frozen=True)
class Case:
    name: str
    arguments: str
    peer: str = "vendor"
    target: Optional[float] = None
    precision: str = "d"
    is_headline: bool = False
    matrices: Tuple[str, ...] = ()  # The case runs on each of these kinds, and its worst ratio counts.
    enough_of_copy: Optional[float] = None  # a share of the bandwidth of a copy that meets the target too

    def command(self, matrix: str = "") -> str:
        peers = {"vendor": " --vendor", "lapack": " --lapack", "scalapack": " --lapack", "magma": " --magma"}
        peers.update(fastest=" --vendor --magma", any=" --vendor --magma", jacobi=" --jacobi", hypre=" --hypre")
        kind = f" --matrix {matrix}" if matrix else ""
        return f"{self.arguments} --precision {self.precision}{peers.get(self.peer, '')}{kind}"

    def kinds(self) -> Tuple[str, ...]:
        return self.matrices or ("",)


@dataclass(frozen=True)
class Group:
    title: str
    about: str
    cases: List[Case]
    on_gpu: bool = True
    ranks: int = 1
    has_plot: bool = False
    on_request: bool = False


def other_scalars(name: str, arguments: str, target: float = 1) -> List[Case]:
    return [Case(f"{name}, {SCALARS[x]}", arguments, target=target, precision=x) for x in "scz"]


def headline(name: str, arguments: str, target: Optional[float] = None, peer: str = "any") -> Case:
    return Case(name, arguments, peer, target, is_headline=True)


def batch(routine: str, orders: str, size: str = "1GiB") -> str:
    return f"{routine}_batched --batch {size} {orders}"


def eigen(name: str, arguments: str, target: float, precision: str = "d", peer: str = "vendor") -> Case:
    """Divide and conquer deflates next to nothing of the first kind of matrix, and nearly all of the second."""
    return Case(name, arguments, peer, target, precision, matrices=("rands", "poev_cluster1"))


WORSE = "Each cell is the worse of two matrices: a random one, and one with much deflation."
ONCE = "--warmup-size 4096"  # for sizes at which a run takes seconds
FASTEST = "against the fastest of cuSOLVER's Xgesvd, Xgesvdp and gesvdj that passes the same check"
SVD_ONCE = "--warmup-size 2048"
SMALL, LARGE = "-n 8:32:8", "-n 48 -n 64:512:x2"
TINY = "-n 3 -n 4 -n 6 -n 8"
BATCHED = ("getrf", "getrf_nopiv", "potrf", "trsm", "gemm")
TRIPLE = "-n 1024 -n 4096 -n 8192"
OBLONG = "-n 64,100000 -n 256,16384 -n 2048,8192 -n 8192,2048 -n 16384,256"
VARIANTS = {
    "potrf": ("", "-U", "--layout row", "--align 8193"),
    "trsm": ("", "-U", "-T", "-U -T -DU", "-SR", "-SR -U", "-SR -T", "--layout row", "--align 8193"),
}
HELPERS = (
    *("lacpy", "lacpy -L", "laset", "laset -L", "lag2s", "lag2d", "lat2s", "lat2d"),
    *(f"{routine} --norm {norm}" for routine in ("lange", "lansy", "lantr") for norm in ("max", "one", "inf", "fro")),
)

GROUPS: Dict[str, Group] = {
    "potrf": Group(
        "Cholesky",
        "potrf of the lower triangle.",
        [
            headline("potrf", "potrf -n 512:8192:x2", 1.35),
            headline("potrf", "potrf -n 16384", 1.25),
            headline("potrf", "potrf -n 32768", 1.15),
            *other_scalars("potrf", "potrf -n 512:32768:x2"),
        ],
        has_plot=True,
    ),
    "trsm": Group(
        "Triangular solves",
        "trsm on the left with a lower triangle and n right-hand sides. The vendor is cuBLAS.",
        [
            headline("trsm", "trsm -n 1024:8192:x2", 1.3),
            headline("trsm", "trsm -n 16384", 1.1),
            *other_scalars("trsm", "trsm -n 1024:16384:x2"),
        ],
        has_plot=True,
    ),
    "narrow_trsm": Group(
        "Triangular solves with few right-hand sides",
        "trsm with 64 right-hand sides, against cuBLAS.",
        [
            Case("trsm", "trsm -n 2048:16384:x2 --nrhs 64", target=1.5),
            *other_scalars("trsm", "trsm -n 2048:16384:x2 --nrhs 64"),
        ],
    ),
    "variants": Group(
        "Triangles, sides and layouts",
        "The rate of each form of a call, as a share of the best form at that size.",
        [
            *(
                Case(f"{routine} {flags}".strip(), f"{routine} {TRIPLE} {flags}", "best", 0.75)
                for routine, variants in VARIANTS.items()
                for flags in variants
            ),
            *(Case(routine, f"{routine} -n 1000 -n 4099", "best", 0.75) for routine in VARIANTS),
        ],
    ),
    "odd_orders": Group(
        "Odd sizes",
        "Sizes that are no multiple of a tile, against cuSOLVER and cuBLAS.",
        [Case(r, f"{r} -n 333 -n 1001 -n 2049 -n 3001 -n 5121 -n 8705") for r in ("potrf", "trsm", "getrf", "geqrf")],
    ),
    "oblong": Group(
        "Tall and wide matrices",
        "Against cuSOLVER and cuBLAS. For trsm, the size is that of B.",
        [Case(routine, f"{routine} {OBLONG}") for routine in ("trsm", "getrf", "geqrf")],
    ),
    "solvers": Group(
        "LU, LDL and inverses",
        "The vendor is cuSOLVER, or for trsv cuBLAS.",
        [
            headline("getrf", "getrf -n 1024:16384:x2", 1.8),
            *other_scalars("getrf", "getrf -n 1024:16384:x2", 1.44),
            Case("getrf_nopiv", "getrf_nopiv -n 1024:16384:x2", target=1.1),
            headline("sytrf", "sytrf -n 1024:8192:x2", 3),
            Case("sytrf, its roofline", "sytrf -n 8192", "gemm", 0.08),
            *(Case(routine, f"{routine} -n 2048:16384:x2", target=1.2) for routine in ("trsv", "trtri", "potri")),
            Case("sygst, against GEMM", "sygst -n 8192", target=0.5),
        ],
        has_plot=True,
    ),
    "drivers": Group(
        "posv and gesv",
        "With n right-hand sides, against the factorization and the solve called apart.",
        [
            Case(routine, f"{routine} -n {n} --nrhs {n}", "apart", 0.97)
            for routine in ("posv", "gesv")
            for n in (1024, 4096, 8192, 16384)
        ],
    ),
    "helpers": Group(
        "Copies, conversions and norms",
        "Against a copy of as many bytes.",
        [
            *(Case(call, f"{call} -n 16384", "copy", 0.8) for call in HELPERS),
            *(Case(call, f"{call} -n 16384", "copy") for call in ("geadd", "transpose", "symmetrize", "gemv")),
        ],
    ),
    "reflections": Group(
        "QR and the reductions",
        "The vendor is cuSOLVER, which has no gehrd.",
        [
            headline("geqrf", "geqrf -n 1024:16384:x2", 2.2),
            *other_scalars("geqrf", "geqrf -n 1024:16384:x2", 1.76),
            Case("geqrf", "geqrf -n 1000000,64", target=1.5),
            Case("ormqr", "ormqr -n 8192 -C", target=1),
            Case("orgqr", "orgqr -n 8192", target=1),
            Case("gebrd", "gebrd -n 1024:8192:x2", target=1.2),
            Case("gehrd", "gehrd -n 8192", "copy", 0.55),
        ],
    ),
    "eig": Group(
        "Symmetric eigenproblems",
        f"In double, against cuSOLVER's Xsyevd and Xsyevdx. {WORSE}",
        [
            eigen("heevd", "heevd -n 256:8192:x2", 1.5),
            eigen("heevd", f"heevd -n 16384 {ONCE}", 2),
            eigen("heevd, values alone", "heevd -JN -n 1024:8192:x2", 1.5),
            eigen("heevd, values alone", f"heevd -JN -n 16384 {ONCE}", 3.5),
            eigen("heevdx, the lowest tenth", "heevdx -n 8192", 2),
            eigen("heevdx, the lowest tenth", f"heevdx -n 16384 {ONCE}", 2),
        ],
        has_plot=True,
    ),
    "eig_complex": Group(
        "Hermitian eigenproblems",
        f"In complex double and with vectors, against cuSOLVER's Xsyevd and Zhegvd. {WORSE}",
        [
            eigen(routine, f"{routine} {orders}", 1.4, "z")
            for routine in ("heevd", "hegvd")
            for orders in ("-n 1024:8192:x2", f"-n 16384 {ONCE}")
        ],
    ),
    "eig_single": Group(
        "Eigenproblems in single precision",
        f"With vectors, against cuSOLVER's Xsyevd. {WORSE}",
        [eigen(f"heevd, {SCALARS[x]}", f"heevd {TRIPLE}", 1.2, x) for x in "sc"],
    ),
    "eig_largest": Group(
        "The largest eigenproblems",
        f"In double, against cuSOLVER's Xsyevd. {WORSE} run.py leaves this out unless it is named.",
        [
            eigen("heevd", f"heevd -n 32768 {ONCE}", 2),
            eigen("heevd, values alone", f"heevd -JN -n 32768 {ONCE}", 3.5),
        ],
        on_request=True,
    ),
    "svd": Group(
        "The SVD",
        f"In double, {FASTEST}. The peer of gesvd_randomized is Xgesvdr, at equal accuracy.",
        [
            Case("gesvd", f"gesvd -n 256:8192:x2 {SVD_ONCE}", target=1.4),
            Case("gesvd, values alone", f"gesvd -JN -n 1024:8192:x2 {SVD_ONCE}", target=1.5),
            Case("gesvd, tall", "gesvd -n 100000,256 -n 1000000,64", target=1.5),
            Case("gesvd_randomized, the leading 100", "gesvd_randomized -n 20000,5000,100 --matrix svd", target=1.2),
        ],
    ),
    "svd_scalars": Group(
        "The SVD in the other scalars",
        f"With thin vectors, {FASTEST}.",
        [Case(f"gesvd, {SCALARS[x]}", f"gesvd -n 1024 -n 4096 {SVD_ONCE}", target=1.1, precision=x) for x in "scz"],
    ),
    "svd_largest": Group(
        "The largest SVDs",
        f"In double, {FASTEST}. run.py leaves this out unless it is named.",
        [
            Case("gesvd", f"gesvd -n 16384 {SVD_ONCE}", target=1.2),
            Case("gesvd, values alone", f"gesvd -JN -n 16384 {SVD_ONCE}", target=1.5),
        ],
        on_request=True,
    ),
    "pivoted_qr": Group(
        "QR with column pivoting",
        "Against MAGMA's geqp3_gpu. It needs a build with MAGMA, so run.py leaves this out unless it is named.",
        [Case("geqp3", "geqp3 -n 1024:8192:x2", "magma", 1.5)],
        on_request=True,
    ),
    "batched_qr": Group(
        "Batched QR",
        "Batches of 1 GiB, against cuBLAS.",
        [
            Case("geqrf", batch("geqrf", "-n 8")),
            Case("geqrf", batch("geqrf", "-n 16:32:8 -n 48 -n 64:128:32"), target=2),
        ],
    ),
    "mixed": Group(
        "Mixed precision",
        "Against Gabbro's own solver in double.",
        [
            Case("gesv, random, default", "gesv_mixed -n 32768", "double", 1.4),
            Case("gesv, random, default", "gesv_mixed -n 1024:16384:x2", "double", 1 / 1.05),
            Case("posv, default", "posv_mixed -n 4096:32768:x2", "double"),
            Case("posv, TF32", "posv_mixed -n 32768 --tf32", "double", 1.4),
            Case("gesv, dominant, TF32", "gesv_mixed -n 32768 --tf32 --matrix rands_dominant", "double", 1.4),
            Case("gesv, random, split TF32", "gesv_mixed -n 32768 --split-tf32", "double", 1.4),
            Case("gesv, random, TF32", "gesv_mixed -n 32768 --tf32", "double"),
            Case("gesv, random, single", "gesv_mixed -n 32768 --single", "double"),
        ],
    ),
    "sparse": Group(
        "Sparse",
        "Compressed rows with 32-bit indices. A size is the side of the grid of a Laplacian.",
        [
            Case("cg", "cg -n 200", target=2),
            Case("cg", "cg -n 4000", target=1.2),
            Case("cg", "cg -n 1000 -n 7000 -n 12650"),
            Case("cg, its roofline", "cg -n 4000", "copy", 0.75),
            Case("spmv, 5 points", "spmv -n 1000 -n 4000"),
            Case("spmv, 27 points", "spmv3d -n 200"),
            Case("spmv, 5 points, against Kokkos Kernels", "spmv -n 1000 -n 4000", "Kernels"),
        ],
    ),
    "multigrid": Group(
        "Multigrid",
        "The time to solution is the set-up and CG to 1e-8, with default options and a random b. A size is the side of "
        "the grid, which has the 5-point Laplacian in 2-D and the 7-point one in 3-D.",
        [
            case
            for name, routine, side, gain in (("2-D", "amg", 4000, 5), ("3-D", "amg3d", 256, 1.5))
            for case in (
                Case(f"time to solution, {name}", f"{routine} -n {side}", "half_second", 1),
                Case(f"the same, {name}", f"{routine} -n {side}", "jacobi", gain),
                Case(f"set-up with new values, {name}", f"{routine}_update -n {side}", "first", 3),
            )
        ]
        + [
            Case("smaller grids, 2-D", "amg -n 100 -n 200 -n 500 -n 1000", "jacobi"),
            Case("smaller grids, 3-D", "amg3d -n 32 -n 64 -n 128", "jacobi"),
        ],
    ),
    "sparse_solves": Group(
        "Sparse triangles, right-hand sides and batches",
        "A size is the side of a grid with 5 points in 2-D or 7 in 3-D. A triangular case is the solves with L and "
        "L^T, against cuSPARSE's SpSV, with both analyses left out. The iterations run to 1e-8. The batch has 10,000 "
        "systems of order 1000, and its peer has Jacobi's preconditioner too, whose set-up is left out.",
        [
            Case("trsv with IC(0), 2-D", "trsv_ic -n 500 -n 2000", target=1.2),
            Case("trsv with IC(0), 3-D", "trsv_ic3d -n 64 -n 200", target=1.2),
            Case("cg, 8 right-hand sides, 2-D", "cg_columns -n 1000", "separate", 1.5),
            Case("cg, 8 right-hand sides, 3-D", "cg3d_columns -n 160", "separate", 1.5),
            Case("batched bicgstab", "bicgstab_batched -n 10 --batch 10000", "block_diagonal", 2),
        ],
    ),
    "batched": Group(
        "Batches",
        "Batches of 1 GiB. A solve has one right-hand side, except that trsm has n.",
        [
            *(headline(f"batched {r}", batch(r, f"{SMALL} {LARGE}")) for r in ("getrf", "potrf", "trsm")),
            Case("getrf", batch("getrf", SMALL)),
            Case("getrf", batch("getrf", LARGE), target=2),
            Case("getrf_nopiv", batch("getrf_nopiv", SMALL)),
            Case("getrf_nopiv", batch("getrf_nopiv", LARGE), target=2.5),
            Case("potrf", batch("potrf", SMALL), target=3.5),
            Case("potrf", batch("potrf", "-n 48 -n 64 -n 128"), target=2),
            Case("potrf", batch("potrf", "-n 256 -n 512"), target=1.3),
            Case("trsm", batch("trsm", f"{SMALL} -n 48 -n 64"), target=2),
            Case("trsm", batch("trsm", "-n 128:512:x2"), target=1.3),
            Case("gemm", batch("gemm", SMALL)),
            Case("gemm", batch("gemm", LARGE), target=0.95),
            *(Case(r, batch(r, f"{SMALL} {LARGE}")) for r in ("gesv", "posv", "getrs", "getri")),
        ],
        has_plot=True,
    ),
    "batched_bandwidth": Group(
        "Batches against a copy",
        "Small matrices in batches of 1 GiB, whose speed the memory bounds.",
        [
            Case(routine, batch(routine, SMALL), "copy", target)
            for routine, target in (("getrf", 0.7), ("gesv", 0.7), ("getrf_nopiv", 0.85), ("gemm", 0.85))
        ],
    ),
    "batched_scalars": Group(
        "Batches in the other scalars",
        "Batches of 1 GiB, against cuBLAS and cuSOLVER.",
        [
            *(case for r in BATCHED for case in other_scalars(r, batch(r, f"{SMALL} {LARGE}"))),
            *other_scalars("gesv", batch("gesv", SMALL)),
        ],
    ),
    "varying_sizes": Group(
        "Batches of varying size",
        "Sizes are uniform from 1 to 128. MAGMA takes them as they are, and the vendor gets the batch padded to 128.",
        [
            *(Case(r, batch(r, "-n 128 --variable"), target=3) for r in BATCHED if r != "getrf_nopiv"),
            *(Case(f"{r}, true sizes", batch(r, "-n 128 --variable"), "magma") for r in BATCHED),
        ],
    ),
    "batched_magma": Group(
        "Batches against MAGMA",
        "Batches of 256 MiB, at the orders on both sides of the size classes. A case also meets its target at 85% of "
        "the bandwidth of a copy. It needs a build with MAGMA, so run.py leaves this out unless it is named.",
        [
            Case(
                r,
                batch(r, "-n 4:32:4 -n 5:33:4 -n 48:128:16 -n 49:129:16 -n 256:512:128 -n 257", "256MiB"),
                "magma",
                1.2,
                enough_of_copy=0.85,
            )
            for r in ("getrf", "getrf_nopiv", "potrf", "gesv")
        ],
        has_plot=True,
        on_request=True,
    ),
    "batched_magma_scalars": Group(
        "Batches against MAGMA in the other scalars",
        "As in double, at fewer orders. run.py leaves this out unless it is named.",
        [
            Case(
                f"{r}, {SCALARS[x]}",
                batch(r, "-n 4 -n 5 -n 8:32:8 -n 9:33:8 -n 13 -n 64:512:x2", "256MiB"),
                "magma",
                1,
                x,
                enough_of_copy=0.68,
            )
            for r in ("getrf", "getrf_nopiv", "potrf", "gesv")
            for x in "scz"
        ],
        on_request=True,
    ),
    "few_matrices": Group(
        "Batches of 100 matrices",
        "Here the cost of a call counts.",
        [Case(r, batch(r, "-n 8:512:x4", "100"), target=1) for r in BATCHED if r != "getrf_nopiv"],
    ),
    "team": Group(
        "Inside a kernel",
        "team::getrf_nopiv on a LayoutRight batch, against Kokkos Kernels' TeamLU.",
        [Case("getrf_nopiv", "team_getrf_nopiv --batch 1GiB -n 16:32:8 -n 48 -n 64 --layout row", "TeamLU", 1.5)],
    ),
    "batched_eig": Group(
        "Batches of eigenproblems",
        "With vectors, against the faster of cuSOLVER's XsyevBatched and syevjBatched. A batch has 2^20 matrices up to "
        "n = 8, takes 256 MiB up to n = 256, and has 512 matrices at n = 512.",
        [
            Case("heevd", batch("heevd", TINY, "1048576"), target=5),
            Case("heevd", batch("heevd", "-n 16 -n 32", "256MiB"), target=2),
            Case("heevd", batch("heevd", "-n 64:256:x2", "256MiB"), target=1.3),
            Case("heevd", batch("heevd", "-n 512", "512"), target=1.3),
        ],
    ),
    "batched_svd": Group(
        "Batches of SVDs",
        "With vectors, against the faster of cuSOLVER's gesvdjBatched and MAGMA's gesvj. A batch has 2^19 matrices up "
        "to n = 8, and then takes 256 MiB. It needs a build with MAGMA, so run.py leaves this out unless it is named.",
        [
            Case("gesvd", batch("gesvd", TINY, "524288"), "fastest", 2),
            Case("gesvd", batch("gesvd", "-n 16:256:x2", "256MiB"), "fastest", 1.2),
        ],
        on_request=True,
    ),
    "in_kernel": Group(
        "3 x 3 eigenproblems and SVDs inside a kernel",
        "A thread to each matrix of a View<double*[3][3]> of 256 MiB, against Kokkos Kernels' SerialSVD and a copy.",
        [
            Case(f"serial::{routine}{name}", f"serial_{routine} --batch 256MiB -n 3", peer, target)
            for routine in ("heevd", "gesvd")
            for name, peer, target in (("", "Kernels", 3), (", its roofline", "copy", None))
        ],
    ),
    "batched_tridiagonal": Group(
        "Batches of tridiagonal systems",
        "The four operands take 1 GiB in all, and are compared with a copy of them and with cuSPARSE's fastest routine "
        "for the layout. For a contiguous batch that is gtsv2StridedBatch, which does not pivot.",
        [
            Case(f"{r}, {layout}{name}", batch(r, f"-n 32 -n 128 -n 512 -n 1024 --layout {layout}"), peer, target)
            for r, share in (("gtsv_nopiv", 0.6), ("gtsv", 0.4))
            for layout in ("col", "interleaved")
            for name, peer, target in (("", "vendor", 1), (", its roofline", "copy", share))
        ],
    ),
    "tridiagonal": Group(
        "One tridiagonal matrix",
        "A random matrix, with pivoting. A million right-hand sides are compared with a copy of them, and one long "
        "system with cuSPARSE's gtsv2.",
        [
            *(
                Case(f"gtsv, 10^6 right-hand sides, {x}", f"gtsv -n 256 --nrhs 1000000 --layout {x}", "copy", 0.7)
                for x in ("col", "row")
            ),
            Case("gtsv, one right-hand side", "gtsv -n 16777216", target=1.2),
        ],
    ),
    "batched_band": Group(
        "Batches of band systems",
        "Batches of 1 GiB with one right-hand side, against MAGMA's gbsv_batched. It needs a build with MAGMA, so "
        "run.py leaves this out unless it is named.",
        [
            Case(f"gbsv, kl = ku = {k}", batch("gbsv", f"-n 128 -n 1024 --bandwidth {k}"), "magma", 1.3)
            for k in (2, 8, 32)
        ],
        on_request=True,
    ),
    "batched_variants": Group(
        "Layouts of a batch",
        "The rate as a share of the best layout at that size or one next to it.",
        [
            *(
                Case(f"{routine}, {layout}", batch(routine, f"-n 8:512:x2 --layout {layout}"), "best", target)
                for routine in BATCHED
                for layout, target in (("col", 0.7), ("row", 0.7), ("pointers", 0.7), ("interleaved", 0.55))
            ),
            *(
                Case(f"{routine}, col", batch(routine, "-n 7 -n 15 -n 17 -n 31 -n 33 -n 65 -n 127"), "best", 0.7)
                for routine in BATCHED
            ),
        ],
    ),
    "small_lu": Group(
        "Small LU at every size",
        "Unpivoted LU, against a copy.",
        [Case("getrf_nopiv", batch("getrf_nopiv", "-n 2:31:1"), "copy", 0.6)],
        has_plot=True,
    ),
    "offload": Group(
        "Host matrices",
        "From pinned memory. The peer of trsm is cublasXt; the others copy around cuSOLVER.",
        [
            Case("potrf", "potrf -n 16384 -n 32768 --offload", target=1.4),
            Case("potrf, a quarter in core", "potrf -n 32768 --memory-budget 2GiB", "in_core", 0.6),
            Case("potrf, pageable", "potrf -n 16384 --offload --pageable"),
            Case("trsm", "trsm -n 16384 --offload", target=1.2),
            Case("getrf", "getrf -n 16384 --offload"),
            Case("geqrf", "geqrf -n 16384 -n 2000000,256 --offload --niter 3"),
            Case("geqrf, a quarter in core", "geqrf -n 2000000,256 --memory-budget 1GiB --niter 3", "in_core"),
        ],
    ),
    "one_rank": Group(
        "One MPI rank",
        "gabbro::mpi in blocks of 1024, against the plain call.",
        [
            Case(routine, f"{routine} -n 32768 --grid 1x1 --nb 1024 --niter 3", "single", target)
            for routine, target in (("potrf", 0.85), ("getrf", 0.8), ("geqrf", 0.8))
        ],
    ),
    "drop_in": Group(
        "The ScaLAPACK drop-in",
        "Four ranks that share the GPU, with blocks of 64 in pageable memory. ScaLAPACK has the same ranks, and "
        "OpenBLAS on four cores for each.",
        [Case("pdgesv", "gesv -n 20000 --grid 2x2 --nb 64 --drop-in --niter 1", "scalapack", 4)],
        ranks=4,
        on_request=True,
    ),
    "every_order": Group(
        "Batches at every size",
        "Against a copy. run.py leaves this out unless it is named.",
        [Case(r, batch(r, "-n 1:130:1"), "copy") for r in BATCHED],
        has_plot=True,
        on_request=True,
    ),
    "host": Group(
        "On the host",
        "One core, against OpenBLAS.",
        [
            Case(call, f"{call} -n 2000 --niter 5", "lapack", target)
            for target, calls in ((0.8, "potrf,trsm,getrf,sytrf,sytrf -U"), (0.7, "geqrf,gehrd,gebrd"))
            for call in calls.split(",")
        ],
        on_gpu=False,
    ),
    "host_threads": Group(
        "Sixteen threads on the host",
        "Against OpenBLAS with as many threads. It needs a build with OpenMP and 16 cores, so run.py leaves this out "
        "unless it is named.",
        [Case(r, f"{r} -n 8000 --niter 3", "lapack", 0.85) for r in ("potrf", "getrf", "geqrf")],
        on_gpu=False,
        on_request=True,
    ),
    "host_eig": Group(
        "Eigenproblems on the host",
        f"One core and with vectors, against OpenBLAS's dsyevd. {WORSE}",
        [eigen("heevd", "heevd -n 2000 --niter 3", 0.8, peer="lapack")],
        on_gpu=False,
    ),
    "host_svd": Group(
        "The SVD on the host",
        "One core and with thin vectors, against OpenBLAS's dgesdd.",
        [Case("gesvd", "gesvd -n 1500 --niter 3", "lapack", 0.8)],
        on_gpu=False,
    ),
    "host_batched": Group(
        "Batches on the host",
        "Batches of 16 MiB on one core, against a loop over OpenBLAS.",
        [
            Case(routine, batch(routine, f"{orders} --niter 5", "16MiB"), "lapack", target)
            for routine in (*BATCHED, "gesv")
            for orders, target in (("-n 4:16:4", 3), ("-n 32:256:x2", 0.8))
        ],
        on_gpu=False,
        has_plot=True,
    ),
    "host_small": Group(
        "Spectral and band batches on the host",
        "Batches of 4 MiB on one core, against a loop over OpenBLAS. heevd and gesvd have vectors, and gbsv has "
        "kl = ku = 2.",
        [Case(r, batch(r, "-n 4:16:4 --niter 3", "4MiB"), "lapack", 3) for r in ("heevd", "gesvd", "gtsv", "gbsv")],
        on_gpu=False,
    ),
    "host_multigrid": Group(
        "Multigrid on the host",
        "The set-up and CG to 1e-8 on one core, for the 7-point Laplacian of a grid with this side. The peer is "
        "hypre's CG with BoomerAMG, at the faster of its defaults and one level of aggressive coarsening. It needs a "
        "build with hypre, so run.py leaves this out unless it is named.",
        [Case("time to solution", "amg3d -n 64 --niter 5", "hypre", 1)],
        on_gpu=False,
        on_request=True,
    ),
    "host_ranks": Group(
        "Four MPI ranks on the host",
        "One core each, against ScaLAPACK on the same BLAS.",
        [
            Case(f"{routine}, {grid}, nb {nb}", f"{routine} -n 6000 --grid {grid} --nb {nb} --niter 2", "scalapack", 1)
            for routine in ("potrf", "getrf", "geqrf")
            for grid, nb in (("2x2", 64), ("2x2", 128), ("1x4", 128))
        ],
        on_gpu=False,
        ranks=4,
    ),
}
