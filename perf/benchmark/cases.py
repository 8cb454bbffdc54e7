"""Every speed case: the tester's arguments, the peer that it is compared with, and the least ratio that it must reach.

A group is one table of docs/performance.md. Cases with the same name share a row of it.
"""

from dataclasses import dataclass
from typing import Dict, List, Optional

SCALARS = {"d": "double", "s": "float", "c": "complex float", "z": "complex double"}

# The tester's name for each peer. "best" is the fastest case of the same routine, at an order within 15%.
PEERS = {
    "vendor": "the vendor",
    "lapack": "LAPACK",
    "scalapack": "ScaLAPACK",
    "copy": "a copy",
    "double": "Gabbro in double",
    "in_core": "Gabbro in core",
    "single": "the plain call",
    "TeamLU": "TeamLU",
    "Kernels": "Kokkos Kernels",
    "best": "its best case",
}


@dataclass(frozen=True)
class Case:
    name: str
    arguments: str
    peer: str = "vendor"
    must: Optional[float] = None
    precision: str = "d"
    is_headline: bool = False

    def command(self) -> str:
        peers = {"vendor": " --vendor", "lapack": " --lapack", "scalapack": " --lapack"}
        return f"{self.arguments} --precision {self.precision}{peers.get(self.peer, '')}"


@dataclass(frozen=True)
class Group:
    cases: List[Case]
    on_gpu: bool = True
    ranks: int = 1
    has_plot: bool = False
    on_request: bool = False


def other_scalars(name: str, arguments: str) -> List[Case]:
    return [Case(f"{name}, {SCALARS[x]}", arguments, must=1, precision=x) for x in "scz"]


def headline(name: str, arguments: str, must: Optional[float] = None) -> Case:
    return Case(name, arguments, must=must, is_headline=True)


def batch(routine: str, orders: str, size: str = "1GiB") -> str:
    return f"{routine}_batched --batch {size} {orders}"


SMALL, LARGE = "-n 8:32:8", "-n 48 -n 64:512:x2"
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
        [
            headline("potrf", "potrf -n 512:8192:x2", 1.35),
            headline("potrf", "potrf -n 16384 -n 32768", 1.1),
            *other_scalars("potrf", "potrf -n 512:32768:x2"),
        ],
        has_plot=True,
    ),
    "trsm": Group(
        [
            headline("trsm", "trsm -n 1024:8192:x2", 1.3),
            headline("trsm", "trsm -n 16384", 1.1),
            *other_scalars("trsm", "trsm -n 1024:16384:x2"),
        ],
        has_plot=True,
    ),
    "narrow_trsm": Group(
        [
            Case("trsm", "trsm -n 2048:16384:x2 --nrhs 64", must=1.5),
            *other_scalars("trsm", "trsm -n 2048:16384:x2 --nrhs 64"),
        ]
    ),
    "variants": Group(
        [
            *(
                Case(f"{routine} {flags}".strip(), f"{routine} {TRIPLE} {flags}", "best", 0.75)
                for routine, variants in VARIANTS.items()
                for flags in variants
            ),
            *(Case(routine, f"{routine} -n 1000 -n 4099", "best", 0.75) for routine in VARIANTS),
        ]
    ),
    "odd_orders": Group(
        [Case(r, f"{r} -n 333 -n 1001 -n 2049 -n 3001 -n 5121 -n 8705") for r in ("potrf", "trsm", "getrf", "geqrf")]
    ),
    "oblong": Group([Case(routine, f"{routine} {OBLONG}") for routine in ("trsm", "getrf", "geqrf")]),
    "solvers": Group(
        [
            headline("getrf", "getrf -n 1024:16384:x2", 1.2),
            Case("getrf_nopiv", "getrf_nopiv -n 1024:16384:x2", must=1.1),
            headline("sytrf", "sytrf -n 1024:8192:x2", 3),
            *(Case(routine, f"{routine} -n 2048:16384:x2", must=1.2) for routine in ("trsv", "trtri", "potri")),
            Case("sygst, against GEMM", "sygst -n 8192", must=0.5),
        ],
        has_plot=True,
    ),
    "helpers": Group(
        [
            *(Case(call, f"{call} -n 16384", "copy", 0.8) for call in HELPERS),
            *(Case(call, f"{call} -n 16384", "copy") for call in ("geadd", "transpose", "symmetrize", "gemv")),
        ]
    ),
    "reflections": Group(
        [
            headline("geqrf", "geqrf -n 1024:16384:x2", 1.2),
            Case("geqrf", "geqrf -n 1000000,64", must=1.5),
            Case("ormqr", "ormqr -n 8192 -C", must=1),
            Case("orgqr", "orgqr -n 8192", must=1),
            Case("gebrd", "gebrd -n 1024:8192:x2", must=1.2),
            Case("gehrd", "gehrd -n 8192", "copy", 0.55),
        ]
    ),
    "batched_qr": Group(
        [Case("geqrf", batch("geqrf", "-n 8")), Case("geqrf", batch("geqrf", "-n 16:32:8 -n 48 -n 64:128:32"), must=2)]
    ),
    "mixed": Group(
        [
            Case("posv, TF32", "posv_mixed -n 32768 --tf32", "double", 1.4),
            Case("gesv, dominant, TF32", "gesv_mixed -n 32768 --tf32 --matrix rands_dominant", "double", 1.4),
            Case("gesv, random, split TF32", "gesv_mixed -n 32768 --split-tf32", "double", 1.4),
            Case("gesv, random, TF32", "gesv_mixed -n 32768 --tf32", "double"),
            Case("gesv, random, single", "gesv_mixed -n 32768", "double"),
        ]
    ),
    "sparse": Group(
        [
            Case("cg", "cg -n 200", must=2),
            Case("cg", "cg -n 4000", must=1.2),
            Case("cg", "cg -n 1000 -n 7000 -n 12650"),
            Case("cg, its floor", "cg -n 4000", "copy", 0.75),
            Case("spmv, 5 points", "spmv -n 1000 -n 4000"),
            Case("spmv, 27 points", "spmv3d -n 200"),
            Case("spmv, 5 points, against Kokkos Kernels", "spmv -n 1000 -n 4000", "Kernels"),
        ]
    ),
    "batched": Group(
        [
            headline("batched getrf", batch("getrf", SMALL)),
            headline("batched getrf", batch("getrf", LARGE), 2),
            Case("batched getrf_nopiv", batch("getrf_nopiv", SMALL)),
            Case("batched getrf_nopiv", batch("getrf_nopiv", LARGE), must=2.5),
            headline("batched potrf", batch("potrf", SMALL), 3.5),
            headline("batched potrf", batch("potrf", "-n 48 -n 64 -n 128"), 2),
            headline("batched potrf", batch("potrf", "-n 256 -n 512"), 1.3),
            headline("batched trsm", batch("trsm", f"{SMALL} -n 48 -n 64"), 2),
            headline("batched trsm", batch("trsm", "-n 128:512:x2"), 1.3),
            Case("batched gemm", batch("gemm", SMALL)),
            Case("batched gemm", batch("gemm", LARGE), must=0.95),
            *(Case(f"batched {r}", batch(r, f"{SMALL} {LARGE}")) for r in ("gesv", "posv", "getrs", "getri")),
        ],
        has_plot=True,
    ),
    "batched_bandwidth": Group(
        [
            Case(routine, batch(routine, SMALL), "copy", must)
            for routine, must in (("getrf", 0.7), ("gesv", 0.7), ("getrf_nopiv", 0.85), ("gemm", 0.85))
        ]
    ),
    "batched_scalars": Group(
        [
            *(case for r in BATCHED for case in other_scalars(r, batch(r, f"{SMALL} {LARGE}"))),
            *other_scalars("gesv", batch("gesv", SMALL)),
        ]
    ),
    "varying_sizes": Group([Case(r, batch(r, "-n 128 --variable"), must=3) for r in BATCHED if r != "getrf_nopiv"]),
    "few_matrices": Group([Case(r, batch(r, "-n 8:512:x4", "100"), must=1) for r in BATCHED if r != "getrf_nopiv"]),
    "team": Group(
        [Case("getrf_nopiv", "team_getrf_nopiv --batch 1GiB -n 16:32:8 -n 48 -n 64 --layout row", "TeamLU", 1.5)]
    ),
    "batched_variants": Group(
        [
            *(
                Case(f"{routine}, {layout}", batch(routine, f"-n 8:512:x2 --layout {layout}"), "best", 0.7)
                for routine in BATCHED
                for layout in ("col", "row", "pointers", "interleaved")
            ),
            *(
                Case(f"{routine}, col", batch(routine, "-n 7 -n 15 -n 17 -n 31 -n 33 -n 65 -n 127"), "best", 0.7)
                for routine in BATCHED
            ),
        ]
    ),
    "small_lu": Group([Case("getrf_nopiv", batch("getrf_nopiv", "-n 2:31:1"), "copy", 0.6)], has_plot=True),
    "offload": Group(
        [
            Case("potrf", "potrf -n 16384 -n 32768 --offload", must=1.4),
            Case("potrf, a quarter in core", "potrf -n 32768 --memory-budget 2GiB", "in_core", 0.6),
            Case("potrf, pageable", "potrf -n 16384 --offload --pageable"),
            Case("trsm", "trsm -n 16384 --offload", must=1.2),
            Case("getrf", "getrf -n 16384 --offload"),
        ]
    ),
    "one_rank": Group([Case("potrf", "potrf -n 32768 --grid 1x1 --nb 1024", "single", 0.85)]),
    "every_order": Group([Case(r, batch(r, "-n 1:130:1"), "copy") for r in BATCHED], has_plot=True, on_request=True),
    "host": Group(
        [
            Case(call, f"{call} -n 2000 --niter 5", "lapack", must)
            for must, calls in ((0.8, "potrf,trsm,getrf,sytrf,sytrf -U"), (0.7, "geqrf,gehrd,gebrd"))
            for call in calls.split(",")
        ],
        on_gpu=False,
    ),
    "host_batched": Group(
        [
            Case(routine, batch(routine, f"{orders} --niter 5", "16MiB"), "lapack", must)
            for routine in (*BATCHED, "gesv")
            for orders, must in (("-n 4:16:4", 3), ("-n 32:256:x2", 0.8))
        ],
        on_gpu=False,
        has_plot=True,
    ),
    "host_ranks": Group(
        [
            Case(f"potrf, {grid}, nb {nb}", f"potrf -n 6000 --grid {grid} --nb {nb} --niter 3", "scalapack", 0.9)
            for grid in ("1x2", "2x1")
            for nb in (64, 128, 256)
        ],
        on_gpu=False,
        ranks=2,
    ),
}
