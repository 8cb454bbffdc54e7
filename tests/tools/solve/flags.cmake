# Each flag of gabbro-solve has its effect.
include("${CMAKE_CURRENT_LIST_DIR}/solve.cmake")

matrix(a.mtx "coordinate real symmetric" "3 3 5" "1 1 400" "2 1 -10" "2 2 4" "3 2 -1" "3 3 1")
matrix(b.mtx "array real general" "3 1" 380 -5 1)
foreach(flags "cg;--mscale;unitdiag" "PBiCGSTAB;--MSCALE;UNITROW" "gmres;--mscale;unitcol;--format;ell"
              "idr;--restart;2;--format;SELLP;--blocksize;2" "minres;--precond;jacobi" "tfqmr;--precond;bjacobi;--pblocksize;2"
              "pcg;--precond;ilu" "lsqr" "iterref;--precond;cg" "qr" "lu")
  solve(0 "status +solved" a.mtx b.mtx -o x.mtx --rtol 1e-14 --solver ${flags})
  expect_x(1 2 3)
endforeach()

solve(0 "\"preconditioner\":\"IC\"" LAPLACE2D 10 --precond ILU --plevels 20 --json)
expect(iterations BETWEEN 1 1)
solve(0 "\"status\":\"solved\"" LAPLACE3D 8 --solver CG --atol 1e-3 --json)
expect(residual BETWEEN 1e-6 1e-3)
solve(1 "\"status\":\"iteration limit\"" LAPLACE2D 30 --solver GMRES --restart 4 --maxiter 10 --json --plot plot.svg)
expect(iterations BETWEEN 10 10)
file(READ "${WORK}/plot.svg" image)
string(REPEAT "[0-9.]+,[0-9.]+ " 11 points)
if(NOT image MATCHES "^<svg .*GMRES on LAPLACE2D 30.*points='${points}'.*</svg>\n$")
  message(SEND_ERROR "The plot should have a point for each step:\n${image}")
endif()

# 4 -+ 4 cos(pi / 12)
solve(0 "LOBPCG" LAPLACE2D 11 --solver lobpcg --ev 3 --json -o vectors.mtx)
expect(eigenvalues 0 BETWEEN 0.136296694 0.136296695)
file(STRINGS "${WORK}/vectors.mtx" sizes LIMIT_COUNT 2)
if(NOT sizes MATCHES ";121 3$")
  message(SEND_ERROR "The eigenvectors start with ${sizes}")
endif()
solve(0 "eigenvalue +7.863703305" LAPLACE2D 11 --solver lobpcg --largest)
solve(0 "--mscale.*Exit status" --help)
solve(0 "^Gabbro " --version)
