! Each kind of interface in the Fortran module, in double, on the host. Every system is A x = b with x = (1, 2).
program module_test
  use, intrinsic :: iso_c_binding
  use gabbro
  implicit none
  integer(c_int64_t), parameter :: n = 2, ld = 3, ldb = 4, one = 1, sa = 6, sb = 4, count = 2
  real(c_double), target :: as(ld, n, count), bs(ldb, count), cs(ldb, count)
  integer(c_int), target :: pivots(n, count), infos(count)
  integer(c_int64_t) :: found
  type(c_ptr) :: q, a, b, c, ipiv, info
  type(c_ptr), target :: each_a(count), each_b(count), each_ipiv(count)
  real(c_double), target :: lower(count, n), main(count, n), upper(count, n), fill(1), lines(count, n)

  a = c_loc(as); b = c_loc(bs); c = c_loc(cs); ipiv = c_loc(pivots); info = c_loc(infos)
  call ok(gabbro_initialize())
  call ok(gabbro_queue_create_on_stream(q, c_null_ptr))
  call ok(gabbro_queue_destroy(q))
  call ok(gabbro_queue_create_on_host(q))
  call refill()

  call solved(1, gabbro_dposv(q, 'L', n, one, a, ld, b, ldb, info))
  call solved(1, gabbro_dgesv(q, n, one, a, ld, ipiv, b, ldb, info))
  call solved(1, gabbro_dsysv(q, 'U', n, one, a, ld, ipiv, b, ldb, info))
  call solved(1, gabbro_dgels(q, 'N', n, n, one, a, ld, b, ldb, info))
  call ok(gabbro_dpotrf(q, 'U', n, a, ld, info))
  call solved(1, gabbro_dpotrs(q, 'U', n, one, a, ld, b, ldb))
  call ok(gabbro_dgetrf(q, n, n, a, ld, ipiv, info))
  call solved(1, gabbro_dgetrs(q, 'T', n, one, a, ld, ipiv, b, ldb))
  call ok(gabbro_dsytrf(q, 'L', n, a, ld, ipiv, info))
  call solved(1, gabbro_dsytrs(q, 'L', n, one, a, ld, ipiv, b, ldb))
  call ok(gabbro_dpotrf(q, 'L', n, a, ld, info))
  call ok(gabbro_dtrsm(q, 'L', 'L', 'N', 'N', n, one, 4d0, a, ld, b, ldb))
  call solved(1, gabbro_dtrsm(q, 'L', 'L', 'T', 'N', n, one, 0.25d0, a, ld, b, ldb))
  call ok(gabbro_dgetrf(q, n, n, a, ld, ipiv, info))
  call ok(gabbro_dgetri(q, n, a, ld, ipiv, info))
  call solved(1, gabbro_dgemm(q, 'N', 'N', n, one, n, 1d0, a, ld, c, ldb, 0d0, b, ldb))
  call ok(gabbro_dpotrf(q, 'L', n, a, ld, info))
  call ok(gabbro_dpotri(q, 'L', n, a, ld, info))
  as(1, 2, 1) = as(2, 1, 1)
  call solved(1, gabbro_dgemm(q, 'T', 'N', n, one, n, 2d0, a, ld, c, ldb, 0d0, b, ldb), 2d0)

  call solved(2, gabbro_dposv_strided(q, 'L', n, one, a, ld, sa, b, ldb, sb, info, count))
  call solved(2, gabbro_dgesv_strided(q, n, one, a, ld, sa, ipiv, b, ldb, sb, info, count))
  call solved(2, gabbro_dgels_strided(q, 'N', n, n, one, a, ld, sa, b, ldb, sb, info, count))
  call ok(gabbro_dpotrf_strided(q, 'U', n, a, ld, sa, info, count))
  call solved(2, gabbro_dpotrs_strided(q, 'U', n, one, a, ld, sa, b, ldb, sb, count))
  call ok(gabbro_dgetrf_strided(q, n, n, a, ld, sa, ipiv, info, count))
  call solved(2, gabbro_dgetrs_strided(q, 'N', n, one, a, ld, sa, ipiv, b, ldb, sb, count))
  call ok(gabbro_dgetrf_nopiv_strided(q, n, n, a, ld, sa, info, count))
  call solved(2, gabbro_dgetrs_nopiv_strided(q, 'N', n, one, a, ld, sa, b, ldb, sb, count))
  call ok(gabbro_dpotrf_strided(q, 'L', n, a, ld, sa, info, count))
  call ok(gabbro_dtrsm_strided(q, 'L', 'L', 'N', 'N', n, one, 4d0, a, ld, sa, b, ldb, sb, count))
  call solved(2, gabbro_dtrsm_strided(q, 'L', 'L', 'T', 'N', n, one, 0.25d0, a, ld, sa, b, ldb, sb, count))
  call ok(gabbro_dgetrf_strided(q, n, n, a, ld, sa, ipiv, info, count))
  call ok(gabbro_dgetri_strided(q, n, a, ld, sa, ipiv, info, count))
  call solved(2, gabbro_dgemm_strided(q, 'N', 'N', n, one, n, 1d0, a, ld, sa, c, ldb, sb, 0d0, b, ldb, sb, count))

  each_a = [a, c_loc(as(1, 1, 2))]; each_b = [b, c_loc(bs(1, 2))]; each_ipiv = [ipiv, c_loc(pivots(1, 2))]
  call solved(2, gabbro_dgesv_batched(q, n, one, c_loc(each_a), ld, c_loc(each_ipiv), c_loc(each_b), ldb, info, count))
  call ok(gabbro_dsyrk_batched(q, 'L', 'N', one, one, 0.125d0, c_loc(each_b), ldb, -1d0, c_loc(each_a), ld, count))
  call solved(1, gabbro_dposv_batched(q, 'L', n, one, c_loc(each_a), ld, c_loc(each_b), ldb, info, one))

  ! The same systems as bands, and as tridiagonals that lie along the second axis of an array.
  as(1, 2, :) = as(2, 2, :)
  call solved(2, gabbro_dpbsv_strided(q, 'L', n, one, one, a, ld, sa, b, ldb, sb, info, count))
  lower = as(2, 1, 1); main(1, 1) = as(1, 1, 1); main(2, 1) = as(2, 2, 1); upper = lower
  call ok(gabbro_dgttrf(q, n, c_loc(lower), c_loc(main), c_loc(upper), c_loc(fill), ipiv, info))
  call solved(1, gabbro_dgttrs(q, 'N', n, one, c_loc(lower), c_loc(main), c_loc(upper), c_loc(fill), ipiv, b, ldb))
  lower(:, 1) = as(2, 1, :); main(:, 1) = as(1, 1, :); main(:, 2) = as(2, 2, :); upper = lower; lines = transpose(bs(:n, :))
  call ok(gabbro_dgtsv_strided(q, n, one, c_loc(lower), c_loc(main), c_loc(upper), count, one, c_loc(lines), count, n, one, &
                               info, count))
  call ok(gabbro_wait(q))
  bs(:n, :) = transpose(lines)
  call solved(2, gabbro_success)

  ! The eigenvalues of A are (9 - sqrt(17))/2 and (9 + sqrt(17))/2, and the second matrix is 2 A.
  call ok(gabbro_dsyevdx(q, 'V', 'V', 'L', n, a, ld, 3d0, 7d0, one, one, found, b, c, ldb, info))
  if (found /= 1) error stop 'm is wrong'
  call has_eigenvalue((9 + sqrt(17d0))/2)
  call ok(gabbro_dsyevd_strided(q, 'N', 'L', n, a, ld, sa, b, info, count))
  call has_eigenvalue((9 - sqrt(17d0))/2)
  call ok(gabbro_dsygvd(q, 1, 'V', 'U', n, a, ld, c_loc(as(1, 1, 2)), ld, b, info))
  call has_eigenvalue(0.5d0)
  call ok(gabbro_dsytrd(q, 'L', n, a, ld, b, c, c_loc(cs(1, 2))))
  call ok(gabbro_dorgtr(q, 'L', n, a, ld, c_loc(cs(1, 2))))
  call ok(gabbro_dsterf(q, n, b, c, info))
  call has_eigenvalue((9 - sqrt(17d0))/2)

  ! A is definite, so those are its singular values too. infos(2) takes the rank.
  call ok(gabbro_dgesvd(q, 'S', 'N', n, n, a, ld, b, c, ldb, c_null_ptr, one, info))
  call has_eigenvalue((9 + sqrt(17d0))/2)
  call ok(gabbro_dgesvd_randomized(q, 'N', 'N', n, n, one, a, ld, b, c_null_ptr, one, c_null_ptr, one, 2, 10, one, c, info))
  call has_eigenvalue((9 + sqrt(17d0))/2)
  call solved(1, gabbro_dgelsd(q, n, n, one, a, ld, b, ldb, c, 0.3d0, c_loc(infos(2)), info))
  call ok(gabbro_dgeqp3_truncated(q, n, n, a, ld, ipiv, c, c_loc(infos(2)), 0.9d0, n))
  call ok(gabbro_wait(q))
  if (infos(2) /= 1 .or. any(pivots(:, 1) /= [2, 1])) error stop 'the rank or jpvt is wrong'

  if (gabbro_dpotrf(q, 'X', n, a, ld, info) /= gabbro_wrong_argument) error stop 'a wrong letter was taken'
  print '(3a)', '[', gabbro_last_error(), ']'
  call ok(gabbro_queue_destroy(q))
  call ok(gabbro_finalize())

contains

  subroutine refill()
    as = reshape([4, 2, -1, 2, 5, -1, 8, 4, -1, 4, 10, -1], shape(as))
    bs = reshape([8, 12, -1, -1, 16, 24, -1, -1], shape(bs))
    cs = bs
    infos = -1
  end subroutine

  subroutine ok(status)
    integer(c_int), intent(in) :: status
    if (status /= gabbro_success) print '(a)', gabbro_last_error()
    if (status /= gabbro_success) error stop
  end subroutine

  subroutine has_eigenvalue(first)
    real(c_double), intent(in) :: first
    call ok(gabbro_wait(q))
    if (abs(bs(1, 1) - first) > 1d-14 .or. infos(1) /= 0) error stop 'w or info is wrong'
    call refill()
  end subroutine

  subroutine solved(systems, status, factor)
    integer, intent(in) :: systems
    integer(c_int), intent(in) :: status
    real(c_double), intent(in), optional :: factor
    call ok(status)
    call ok(gabbro_wait(q))
    if (present(factor)) bs(:n, :) = bs(:n, :)/factor
    if (any(abs(bs(:n, :systems) - spread([1, 2], 2, systems)) > 1d-14)) error stop 'x is wrong'
    if (any(infos(:systems) /= 0) .or. any(bs(n + 1:, :) > -1)) error stop 'info or the padding is wrong'
    call refill()
  end subroutine

end program
