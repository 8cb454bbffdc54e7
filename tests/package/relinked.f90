! A program that knows only LAPACK.
program relinked
  implicit none
  double precision :: a(2, 2), b(2)
  integer :: ipiv(2), info
  external dgesv

  a = reshape([4, 2, 2, 5], shape(a))
  b = [8, 12]
  call dgesv(2, 1, a, 2, ipiv, b, 2, info)
  if (info /= 0) error stop 'dgesv failed'
  print '(a, 2f4.1)', 'x =', b
  flush (6)
end program
