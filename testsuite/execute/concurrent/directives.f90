! It uses what directives have mapped, and is a parallel level in their regions.
! FLAGS: -fopenacc
! ENV: HEDDLE_ALLOW_STALE_READS=1
#include "check.inc"
program directives
  implicit none
  type grid
    real, allocatable :: u(:)
  end type
  integer, parameter :: n = 500
  real :: a(n), b(n), c(40, n), s
  type(grid) :: g
  integer :: i, j

  a = 1
  b = 2
  !$omp target enter data map(to: a)
  !$acc enter data copyin(b)
  a = 0
  allocate (g%u(n))
  do concurrent (i = 1:n)
    b(i) = a(i) + b(i)
    g%u(i) = b(i)
  end do
  CHECK(all(b == 2) .and. all(g%u == 3))
  !$acc exit data copyout(b) delete(a)
  CHECK(all(b == 3))

  s = 0
  !$omp target map(s)
  do concurrent (i = 1:n)
    s = s + b(i)
  end do
  !$omp end target
  CHECK(s == 3 * n)

  !$omp target teams distribute parallel do
  do j = 1, n
    do concurrent (i = 1:40)
      c(i, j) = i + j
    end do
  end do
  !$acc parallel
  do concurrent (j = 1:n, i = 1:40)
    c(i, j) = c(i, j) - j
  end do
  !$acc end parallel
  CHECK(all(c == spread([(i, i = 1, 40)], 2, n)))
end program
