# Where A lacks full rank, x is the shortest with the least residual, and the report has the rank.
include("${CMAKE_CURRENT_LIST_DIR}/solve.cmake")

set(zero -1e-14:1e-14)
set(two 1.9999999999999:2.0000000000001)

matrix(row.mtx "array real general" "1 2" 1 1)
matrix(two.mtx "array real general" "1 1" 2)
foreach(flags "" "--solver;SVD")
  solve(0 "rank +1 of 1" row.mtx two.mtx -o x.mtx ${flags})
  expect_x(1 1)
endforeach()

matrix(evens.mtx "array real general" "3 1" 2 4 6)
matrix(last.mtx "array real general" "3 2" 1 1 1 0 0 0)
solve(0 "not have full rank\n.*dense SVD, because.*rank +1 of 2.*residual +2.828427125e" last.mtx evens.mtx -o x.mtx)
expect_entries(x.mtx "2 1" 3.9999999999999:4.0000000000001 ${zero})
matrix(first.mtx "array real general" "3 2" 0 0 0 1 2 3)
solve(0 "\"solver\":\"SVD\".*\"rank\":1," first.mtx evens.mtx -o x.mtx --json)
expect_entries(x.mtx "2 1" ${zero} ${two})
matrix(zero.mtx "coordinate real general" "3 2 0")
solve(0 "rank +0 of 2" zero.mtx -o x.mtx)
expect_entries(x.mtx "2 1" ${zero} ${zero})

# Rounding keeps R's diagonal from zero. Scaling the columns would give another x, and so would scaling the rows.
matrix(tall.mtx "array real general" "4 2" .1 .2 .3 0 .3 .6 .9 0)
matrix(both.mtx "array real general" "4 2" 1 2 3 5 2 4 6 0)
solve(0 "rank +1 of 2.*residual +(5.000000000e|4.999999999)" tall.mtx both.mtx -o x.mtx)
expect_x(1 3 2 6)
matrix(wide.mtx "array real general" "2 3" 1 2 2 4 3 6)
matrix(apart.mtx "array real general" "2 1" 16 27)
solve(0 "rank +1 of 2.*residual +2.236067977e" wide.mtx apart.mtx -o x.mtx)
expect_x(1 2 3)
matrix(printed.mtx "array real general" "3 2" 1 2 4 0.333333333333333 0.666666666666667 1.33333333333333)
solve(0 "dense SVD.*rank +1 of 2" printed.mtx)

# An ill-conditioned A, or one with a tiny column, still has full rank.
matrix(close.mtx "array real general" "3 2" 1 1 1 1 1.0000000001 1)
matrix(tiny.mtx "array real general" "3 2" 1 1 1 1e-30 2e-30 3e-30)
foreach(name close tiny)
  solve(0 "\"solver\":\"QR\".*\"rank\":2," ${name}.mtx --json)
endforeach()

# These have rank 2, but A's own singular values cannot show that, or have lost their digits.
matrix(faint.mtx "array real general" "4 3" 1 1 1 1 2 2 2 2 1e-30 2e-30 3e-30 4e-30)
matrix(heavy.mtx "array real general" "4 3" 1e13 1 2 3 1e13 1 2 3 1e13 5 1 2)
foreach(name faint heavy)
  solve(1 "not solved: the largest rows or columns of A hide the others" ${name}.mtx)
  solve(0 "note +the largest rows or columns of A hide the others" ${name}.mtx --solver SVD)
endforeach()

# A square system goes to the SVD only if that is asked for, and then need not have a solution.
matrix(collinear.mtx "array real general" "3 3" 1 1 1 0 1 2 0 1 2)
matrix(odds.mtx "array real general" "3 1" 1 3 5)
solve(0 "not unique.*rank +2 of 3" collinear.mtx odds.mtx --solver SVD -o x.mtx)
expect_x(1 1 1)
matrix(floating.mtx "array real symmetric" "2 2" 1 -1 1)
matrix(unbalanced.mtx "array real general" "2 1" 9 1)
solve(1 "not solved: A is singular" floating.mtx unbalanced.mtx)
solve(0 "rank +1 of 2.*residual +7.071067812e" floating.mtx unbalanced.mtx --solver svd -o x.mtx)
expect_entries(x.mtx "2 1" ${two} -2.0000000000001:-1.9999999999999)

if(PRECISIONS MATCHES "[cz]")
  matrix(complex.mtx "array complex general" "3 2" "1 0" "0 1" "0 0" "0 1" "-1 0" "0 0")
  solve(0 "\"rank\":1," complex.mtx --json)
  expect(residual BETWEEN 1.41421 1.41422)
endif()

solve(2 "are for the iterative solvers" tall.mtx --solver SVD --maxiter 3)
set(ENV{GABBRO_TEST_MEMORY} 2e-7) # enough for QR alone
solve(1 "its SVD does not fit; --solver LSQR" tall.mtx)
solve(2 "a dense copy needs" tall.mtx --solver SVD)
