! From Fortran: an LU solve on all the ranks, with ScaLAPACK's local arrays on the device: mpiexec -n 4 distributed_fortran
program distributed_fortran
  use, intrinsic :: iso_c_binding
  use mpi
  use gabbro
  use gabbro_mpi
  implicit none
  integer, parameter :: n = 600, nb = 128
  real(c_double), allocatable, target :: local_a(:, :), local_b(:)
  integer, allocatable :: my_rows(:), my_cols(:)
  integer(c_int) :: rows, cols, row, col, info, ld
  integer :: ranks, dims(2) = 0, indices(n), i, status
  real(c_double) :: error
  type(c_ptr) :: queue, grid, a, b, ipiv

  call mpi_init(status)
  call mpi_comm_size(mpi_comm_world, ranks, status)
  call mpi_dims_create(ranks, 2, dims, status)
  call check(gabbro_initialize())
  call check(gabbro_queue_create(queue))
  ! A ScaLAPACK program calls gabbro_grid_from_blacs(grid, context) instead.
  call check(gabbro_grid_create_fortran(grid, mpi_comm_world, 'R', dims(1), dims(2)))
  call check(gabbro_grid_info(grid, rows, cols, row, col))

  ! The solution is all ones.
  indices = [(i, i=1, n)]
  my_rows = pack(indices, mod((indices - 1)/nb, rows) == row)
  my_cols = pack(indices, mod((indices - 1)/nb, cols) == col)
  ld = max(size(my_rows), 1)
  allocate (local_a(ld, max(size(my_cols), 1)), local_b(ld), source=0d0)
  do i = 1, size(my_rows)
    local_a(i, :size(my_cols)) = element(my_rows(i), my_cols)
    local_b(i) = sum(element(my_rows(i), indices))
  end do

  ! With OpenMP or OpenACC, these would be c_loc of your arrays inside use_device_addr or host_data.
  a = on_device(c_loc(local_a), size(local_a))
  b = on_device(c_loc(local_b), ld)
  call check(gabbro_allocate(queue, ld*c_sizeof(info), ipiv))

  call check(gabbro_pdgesv(queue, grid, n, 1, a, 1, 1, [1, -1, n, n, nb, nb, 0, 0, ld], ipiv, &
                           b, 1, 1, [1, -1, n, 1, nb, nb, 0, 0, ld], info))

  call check(gabbro_download(queue, ld*c_sizeof(error), b, c_loc(local_b)))
  error = 0
  if (col == 0) error = sum(abs(local_b(:size(my_rows)) - 1))
  call mpi_allreduce(mpi_in_place, error, 1, mpi_double_precision, mpi_sum, mpi_comm_world, status)
  if (row == 0 .and. col == 0) print '(i0, a, i0, a, es7.1)', rows, ' x ', cols, ' ranks, sum of the errors ', error

  call check(gabbro_free(queue, a))
  call check(gabbro_free(queue, b))
  call check(gabbro_free(queue, ipiv))
  call check(gabbro_grid_destroy(grid))
  call check(gabbro_queue_destroy(queue))
  call check(gabbro_finalize())
  call mpi_finalize(status)
  if (info /= 0 .or. .not. error < 1d-10) error stop 'the solution is wrong'

contains

  ! The largest elements lie on the antidiagonal, so the rows must be swapped.
  elemental real(c_double) function element(r, c)
    integer, intent(in) :: r, c
    element = 0.5d0**min(abs(n + 1 - r - c), 100)
  end function

  type(c_ptr) function on_device(host, length)
    type(c_ptr), intent(in) :: host
    integer, intent(in) :: length
    call check(gabbro_allocate(queue, length*c_sizeof(error), on_device))
    call check(gabbro_upload(queue, length*c_sizeof(error), host, on_device))
  end function

  subroutine check(outcome)
    integer(c_int), intent(in) :: outcome
    if (outcome == gabbro_success) return
    print '(a)', gabbro_last_error()
    error stop
  end subroutine

end program
