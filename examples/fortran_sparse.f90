! From Fortran: a dye that drifts and spreads along a pipe, by GMRES with ILU, on CSR arrays that count from 1.
program fortran_sparse
  use, intrinsic :: iso_c_binding
  use gabbro
  implicit none
  integer(c_int64_t), parameter :: n = 500, entries = 3*n - 2, one = 1
  real(c_double), parameter :: stencil(-1:1) = [-1.5d0, 2d0, -0.5d0]
  integer(c_int), target :: offsets(n + 1), columns(entries)
  real(c_double), target :: values(entries), inflow(n), dye(n)
  type(c_ptr) :: queue, a, ilu
  type(gabbro_options) :: options
  type(gabbro_report) :: reports(1)
  integer(c_int64_t) :: failed_row
  integer :: i, j, k

  k = 1
  do i = 1, int(n)
    offsets(i) = k
    do j = max(i - 1, 1), min(i + 1, int(n))
      columns(k) = j
      values(k) = stencil(j - i)
      k = k + 1
    end do
  end do
  offsets(n + 1) = k
  ! The concentration is 1 at both ends, and so everywhere.
  inflow = 0
  inflow([one, n]) = -stencil([-1, 1])
  dye = 0

  call check(gabbro_initialize())
  call check(gabbro_queue_create_on_host(queue)) ! For the GPU, see fortran_batch.f90.
  call check(gabbro_default_options(options))
  options%restart = 20

  call check(gabbro_dcsr_create(queue, n, n, entries, c_loc(offsets), c_loc(columns), c_loc(values), 1, a))
  call check(gabbro_dilu(queue, a, 0, 0d0, ilu, failed_row))
  call check(gabbro_dgmres(queue, a, ilu, one, c_loc(inflow), n, c_loc(dye), n, options, reports))

  call check(gabbro_preconditioner_destroy(ilu))
  call check(gabbro_csr_destroy(a))
  call check(gabbro_queue_destroy(queue))
  call check(gabbro_finalize())

  if (reports(1)%status /= gabbro_converged .or. maxval(abs(dye - 1)) > 1d-8) error stop 'the solution is wrong'
  print '(a, i0, a, es8.1)', 'converged in ', reports(1)%iterations, ' steps, to a residual of', reports(1)%residual

contains

  subroutine check(status)
    integer(c_int), intent(in) :: status
    if (status /= gabbro_success) print '(a)', gabbro_last_error()
    if (status /= gabbro_success) error stop
  end subroutine

end program
