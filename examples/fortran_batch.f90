! From Fortran: one implicit step of a decay chain in each of many cells, as a batch of small LU solves.
program fortran_batch
  use, intrinsic :: iso_c_binding
  use gabbro
  implicit none
  integer(c_int64_t), parameter :: n = 6, cells = 1000, one = 1
  real(c_double), target :: matrices(n, n, cells), amounts(n, cells)
  integer(c_int), target :: failed(cells)
  type(c_ptr) :: queue, a, b, ipiv, infos
  integer(c_int64_t) :: cell, k

  ! Species k turns into species k + 1, at a rate that differs from cell to cell.
  matrices = 0
  do cell = 1, cells
    do k = 1, n - 1
      matrices(k, k, cell) = 1 + 0.01d0*k*cell
      matrices(k + 1, k, cell) = -0.01d0*k*cell
    end do
  end do
  matrices(n, n, :) = 1
  amounts = 0
  amounts(1, :) = 1

  call check(gabbro_initialize())
  call check(gabbro_queue_create(queue))
  ! With OpenMP or OpenACC, these would be c_loc of your arrays inside use_device_addr or host_data.
  call check(gabbro_allocate(queue, c_sizeof(matrices), a))
  call check(gabbro_allocate(queue, c_sizeof(amounts), b))
  call check(gabbro_allocate(queue, n*c_sizeof(failed), ipiv))
  call check(gabbro_allocate(queue, c_sizeof(failed), infos))
  call check(gabbro_upload(queue, c_sizeof(matrices), c_loc(matrices), a))
  call check(gabbro_upload(queue, c_sizeof(amounts), c_loc(amounts), b))

  call check(gabbro_dgesv_strided(queue, n, one, a, n, n*n, ipiv, b, n, n, infos, cells))

  call check(gabbro_download(queue, c_sizeof(failed), infos, c_loc(failed)))
  call check(gabbro_download(queue, c_sizeof(amounts), b, c_loc(amounts)))
  call check(gabbro_free(queue, a))
  call check(gabbro_free(queue, b))
  call check(gabbro_free(queue, ipiv))
  call check(gabbro_free(queue, infos))
  call check(gabbro_queue_destroy(queue))
  call check(gabbro_finalize())

  print '(a, f8.6)', 'left of the first species in the last cell: ', amounts(1, cells)
  if (any(failed /= 0) .or. abs(amounts(1, cells) - 1/11d0) > 1d-12) error stop 'the step is wrong'
  if (any(abs(sum(amounts, dim=1) - 1) > 1d-12)) error stop 'mass was lost'

contains

  subroutine check(status)
    integer(c_int), intent(in) :: status
    if (status == gabbro_success) return
    print '(a)', gabbro_last_error()
    error stop
  end subroutine

end program
