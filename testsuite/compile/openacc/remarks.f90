! What 'kernels' finds of its loops, and the kernels that they get.
! FLAGS: -fopenacc -stdpar=gpu -fopt-info-omp -shared -fPIC
subroutine sweep(a, b, n, s)
  implicit none
  integer :: n, i, j
  real :: a(n, n), b(n, n), s

  !$acc kernels
  ! REMARK+1: found to be independent
  b = 2 * a
  ! REMARK+1: runs in order: iterations may read what others write to 'a'
  do j = 2, n
    ! REMARK+1: found to be independent
    do i = 1, n
      a(i, j) = a(i, j - 1) + b(i, j)
    end do
  end do
  ! REMARK+1: found to be independent
  s = maxval(a)
  !$acc end kernels

  ! REMARK+1: is a stencil
  do concurrent (i = 2:n - 1, j = 2:n - 1)
    b(i, j) = a(i - 1, j) + a(i + 1, j) + a(i, j - 1) + a(i, j + 1) + a(i, j)
  end do
end subroutine
