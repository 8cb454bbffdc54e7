"""Gabbro's Spack package. docs/install.md says how to use it."""

from pathlib import Path
from typing import List

from spack_repo.builtin.build_systems.cmake import CMakePackage
from spack_repo.builtin.build_systems.cuda import CudaPackage
from spack_repo.builtin.build_systems.rocm import ROCmPackage

from spack.package import (
    Executable,
    SkipTest,
    cache_extra_test_sources,
    conflicts,
    depends_on,
    extends,
    license,
    requires,
    run_after,
    variant,
    version,
    working_dir,
)


class Gabbro(CMakePackage, CudaPackage, ROCmPackage):
    """Dense, batched and sparse linear algebra on Kokkos Views, for CUDA, HIP and the host."""

    # The checkout that holds this file: the user's, or the clone that `spack repo add URL` made.
    git = Path(__file__).resolve().parents[5].as_uri()

    license("BSD-3-Clause")
    test_requires_compiler = True

    version("main", branch="main", preferred=True)
    version("0.8.0", commit="4668e1d619e050bd15ce80836e870d008a073bb0")

    variant("openmp", default=False, description="Run the host's kernels on OpenMP threads")
    variant("shared", default=True, description="Build a shared library")
    variant(
        "vendor_blas",
        default=True,
        description="Give large products to cuBLAS or rocBLAS, and the host's BLAS",
    )
    variant(
        "tester",
        default=True,
        description="Build gabbro-tester, which times and checks each routine",
    )
    variant(
        "sparse",
        default=False,
        description="Build gabbro::sparse and gabbro-solve, on Kokkos Kernels",
    )
    variant(
        "mpi",
        default=False,
        description="Build gabbro::mpi, for block-cyclic matrices on several nodes",
    )
    variant(
        "lapack",
        default=True,
        description="Build libgabbro_lapack, a drop-in for programs that call LAPACK",
    )
    variant(
        "fortran", default=False, description="Install the Fortran module compiled", when="@0.9:"
    )
    variant("python", default=False, description="Build the Python package", when="@0.9:")
    variant(
        "precisions",
        default="s,d,c,z",
        values=("s", "d", "c", "z"),
        multi=True,
        description="The scalars",
    )

    depends_on("c", type="build")  # for the examples
    depends_on("cxx", type="build")
    depends_on("fortran", type="build", when="+fortran")
    depends_on("cmake@3.22:", type="build")

    # The backends are those of Kokkos.
    depends_on("kokkos@3.4.01:")
    depends_on("kokkos@4.7.01:", when="+cuda")
    depends_on("kokkos@4.7.01:", when="+rocm")
    for backend in ("cuda", "rocm", "openmp"):
        depends_on(f"kokkos+{backend}", when=f"+{backend}")
        depends_on(f"kokkos~{backend}", when=f"~{backend}")
    for arch in CudaPackage.cuda_arch_values:
        depends_on(f"kokkos cuda_arch={arch}", when=f"+cuda cuda_arch={arch}")
    for arch in ROCmPackage.amdgpu_targets:
        depends_on(f"kokkos amdgpu_target={arch}", when=f"+rocm amdgpu_target={arch}")
        depends_on(f"rocblas amdgpu_target={arch}", when=f"+rocm+vendor_blas amdgpu_target={arch}")
        depends_on(f"rocsolver amdgpu_target={arch}", when=f"+rocm+tester amdgpu_target={arch}")
    depends_on("kokkos+wrapper", when="+cuda")
    for loadable in ("+lapack", "+python"):
        requires(
            "^kokkos+shared",
            "^kokkos+pic",
            policy="any_of",
            when=loadable,
            msg="Kokkos goes into a shared library",
        )

    depends_on("blas", when="+vendor_blas")
    depends_on("rocblas", when="+rocm+vendor_blas")
    depends_on("lapack", when="+tester")
    for program in ("+tester", "+sparse"):
        depends_on("cli11", type="build", when=program)
        depends_on("nlohmann-json", type="build", when=program)
    depends_on("kokkos-kernels@3.4.01:", when="+sparse")
    depends_on("zlib-api", when="+sparse")
    depends_on("mpi@3:", when="+mpi")
    extends("python@3.10:", when="+python")
    depends_on("py-nanobind@2.10:", type="build", when="+python")
    depends_on("py-numpy@1.24:", type="run", when="+python")
    depends_on("rocblas", when="+rocm+tester")
    depends_on("rocsolver", when="+rocm+tester")

    conflicts("+cuda", when="+rocm", msg="Kokkos has one GPU backend at a time")
    conflicts("cuda_arch=none", when="+cuda", msg="name the GPU, as in cuda_arch=90")
    conflicts("^kokkos+sycl", msg="Gabbro has no SYCL backend")
    conflicts("^kokkos+openmptarget", msg="Gabbro has no OpenMP offload backend")
    conflicts(
        "^kokkos+cmake_lang", msg="Gabbro is compiled as C++, by Kokkos' wrapper or by hipcc"
    )
    conflicts("^kokkos cxxstd=14", msg="Gabbro needs C++17")
    conflicts("%gcc@:8", msg="Gabbro needs C++17")
    conflicts(
        "%gcc@:10", when="+sparse", msg="the Matrix Market reader needs std::from_chars for double"
    )
    for library in ("openblas", "intel-oneapi-mkl", "amdblis"):
        conflicts(f"^{library}+ilp64", msg="Gabbro calls the BLAS with 32-bit integers")
    requires(
        "~shared",
        when="^kokkos+cuda_relocatable_device_code",
        msg="relocatable device code must be static",
    )
    requires(
        "~shared",
        when="^kokkos+hip_relocatable_device_code",
        msg="relocatable device code must be static",
    )

    def kokkos_args(self) -> List[str]:
        """Gabbro and the programs that use it are compiled as its Kokkos was."""
        args = [self.define("Kokkos_ROOT", self.spec["kokkos"].prefix)]
        if self.spec.satisfies("+rocm"):
            args.append(self.define("CMAKE_CXX_COMPILER", self.spec["hip"].hipcc))
        elif self.spec.satisfies("+cuda"):
            args.append(
                self.define("CMAKE_CXX_COMPILER", self.spec["kokkos"].prefix.bin.nvcc_wrapper)
            )
        return args

    def cmake_args(self) -> List[str]:
        args = [
            *self.kokkos_args(),
            self.define_from_variant("BUILD_SHARED_LIBS", "shared"),
            self.define_from_variant("GABBRO_PRECISIONS", "precisions"),
            self.define_from_variant("GABBRO_VENDOR_BLAS", "vendor_blas"),
            self.define_from_variant("GABBRO_BUILD_TESTER", "tester"),
            self.define_from_variant("GABBRO_BUILD_SPARSE", "sparse"),
            self.define_from_variant("GABBRO_BUILD_SOLVE", "sparse"),
            self.define_from_variant("GABBRO_BUILD_MPI", "mpi"),
            self.define_from_variant("GABBRO_BUILD_LAPACK", "lapack"),
            self.define("GABBRO_BUILD_FORTRAN", self.spec.satisfies("+fortran")),
            # The tester would take any of these that it found as a peer.
            *(self.define(f"GABBRO_{peer}", False) for peer in ("SCALAPACK", "MAGMA", "HYPRE")),
            self.define("GABBRO_BUILD_EXAMPLES", False),
            self.define("GABBRO_BUILD_TESTS", False),
            self.define("GABBRO_NATIVE", False),  # The target is Spack's to choose.
        ]
        if self.spec.satisfies("+python"):
            args += [
                self.define("GABBRO_BUILD_PYTHON", True),
                self.define("Python_EXECUTABLE", self.spec["python"].command.path),
                self.define("GABBRO_PYTHON_INSTALL_DIR", self.spec["python"].package.platlib),
            ]
        if self.spec.satisfies("+mpi"):
            args.append(self.define("MPI_CXX_COMPILER", self.spec["mpi"].mpicxx))
        for package in ("blas", "lapack"):
            if package in self.spec:
                args.append(
                    self.define(
                        f"{package.upper()}_LIBRARIES", self.spec[package].libs.joined(";")
                    )
                )
        return args

    @property
    def tester_script(self) -> str:
        folder = "tests" if self.spec.satisfies("@:0.8") else "tests/perf"
        return f"{folder}/every_routine.txt"

    @run_after("install")
    def keep_tests(self) -> None:
        cache_extra_test_sources(self, ["examples", self.tester_script])

    def test_examples(self) -> None:
        """build the examples against the installed package, and run them"""
        if not self.spec.satisfies("precisions=d"):
            raise SkipTest("the examples are written in double")
        tools = self.spec["cmake"].prefix.bin
        # Those that were needed only to build may be gone. A system's own come last.
        linked = sorted(self.spec.traverse(deptype="link"), key=lambda spec: spec.external)
        paths = [path for spec in linked for path in spec.package.cmake_prefix_paths]
        prefixes = self.define("CMAKE_PREFIX_PATH", paths)
        with working_dir(self.test_suite.current_test_cache_dir.examples):
            Executable(tools.cmake)(
                "-B", "build", "-DCMAKE_BUILD_TYPE=Release", prefixes, *self.kokkos_args()
            )
            Executable(tools.cmake)("--build", "build")
            Executable(tools.ctest)("--test-dir", "build", "--no-tests=error", "--verbose")

    def test_routines(self) -> None:
        """check the result of each routine, in each precision"""
        if self.spec.satisfies("~tester"):
            raise SkipTest("needs +tester")
        tester = Executable(self.prefix.bin.join("gabbro-tester"))
        script = self.test_suite.current_test_cache_dir.join(self.tester_script)
        tester("--version")
        tester("--script", script, "--precision", "".join(self.spec.variants["precisions"].value))

    def test_python(self) -> None:
        """solve a system from Python"""
        if not self.spec.satisfies("+python precisions=d"):
            raise SkipTest("needs +python, in double")
        self.spec["python"].command(
            "-c", "import gabbro.linalg as gl; assert gl.solve([[2, 0], [1, 1]], [2, 3])[1] == 2"
        )

    def test_solve(self) -> None:
        """solve a Laplacian with gabbro-solve"""
        if self.spec.satisfies("~sparse"):
            raise SkipTest("needs +sparse")
        Executable(self.prefix.bin.join("gabbro-solve"))(
            "LAPLACE2D", "30", "--solver", "PCG", "--rtol", "1e-4"
        )
