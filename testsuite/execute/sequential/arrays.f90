! Fortran's arrays are reached through pointers and descriptors.
! FLAGS: -fheddle-width=8
! TRACE: width=8
! TRACE: width=8
! TRACE: width=8
! TRACE: width=32
#include "check.inc"
program arrays
  implicit none
  integer, parameter :: rows = 11, length = 67
  real, allocatable, target :: a(:, :), b(:, :)
  real, allocatable :: x(:), y(:), want(:)
  real :: shifted(length, rows)
  integer :: i, j

  a = reshape([(real(mod(i * 7919, 2003)) * 1.37, i = 1, rows * length)], [length, rows])
  x = [(1.0 / j, j = 1, length)]
  want = [(real(i), i = 1, rows)]
  y = want
  do i = 1, rows
    do j = 1, 2 * length
      want(i) = want(i) + a(mod(j - 1, length) + 1, i) * x(mod(j - 1, length) + 1)
    end do
  end do
  !$omp target teams distribute parallel do
  do i = 1, rows
    do j = 1, size(x)
      y(i) = y(i) + a(j, i) * x(j)
    end do
  end do
  call multiply(rows, length, a, x, y)
  CHECK(all(y == want))

  b = a
  shifted = a
  shifted(2:, :) = a(:length - 1, :) + 1
  call shift(a, b)
  CHECK(all(b == shifted))
  do j = 2, length
    shifted(j, :) = shifted(j - 1, :) + 1
  end do
  call shift(a, a)
  CHECK(all(a == shifted))
contains
  subroutine multiply(n, m, a, x, y)
    integer :: n, m, i, j
    real :: a(m, n), x(m), y(n)
    !$omp target teams distribute parallel do
    do i = 1, n
      do j = 1, m
        y(i) = y(i) + a(j, i) * x(j)
      end do
    end do
  end subroutine

  subroutine shift(from, to)
    real, target :: from(length, rows), to(length, rows)
    integer :: i, j
    !$omp target data map(to)
    !$omp target teams distribute parallel do
    do i = 1, rows
      do j = 2, length
        to(j, i) = from(j - 1, i) + 1
      end do
    end do
    !$omp end target data
  end subroutine
end program
