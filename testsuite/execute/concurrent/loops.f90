! Indices in any order, steps, masks, nests and blocks.
#include "check.inc"
program loops
  implicit none
  integer, parameter :: n = 37, m = 23, l = 5
  real(8) :: a(n, m, l), want(n, m, l), b(n, m)
  real(8), allocatable :: c(:, :)
  integer :: v(n), i, j, k, step

  do concurrent (k = 1:l, j = 1:m, i = 1:n)
    a(i, j, k) = i + 100 * j + 10000 * k
  end do
  forall (i = 1:n, j = 1:m, k = 1:l) want(i, j, k) = i + 100 * j + 10000 * k
  CHECK(all(a == want))

  do concurrent (j = m:1:-2, i = 2:n:3, k = 1:l, mod(i + j, 2) == 0 .and. a(i, j, k) > 20000)
    a(i, j, k) = -a(i, j, k)
  end do
  forall (j = m:1:-2, i = 2:n:3, k = 2:l, mod(i + j, 2) == 0) want(i, j, k) = -want(i, j, k)
  CHECK(all(a == want))

  do step = -3, 3, 2
    v = 0
    do concurrent (i = merge(2, n, step > 0):merge(n, 2, step > 0):step)
      v(i) = i
    end do
    CHECK(sum(v) == sum([(i, i = merge(2, n, step > 0), merge(n, 2, step > 0), step)]))
  end do

  v = 7
  do concurrent (i = 5:4, j = 1:m)
    v(i) = 0
  end do
  CHECK(all(v == 7))

  allocate (c(0:n, -1:m))
  c = 0
  do concurrent (j = 1:m)
    c(0, j) = j
    do concurrent (i = 1:j, i /= 3)
      block
        real(8) :: pair(2)
        pair = [i, j]
        if (i == 5) cycle
        c(i, j) = product(pair)
      end block
    end do
  end do
  do j = 1, m
    CHECK(c(0, j) == j)
    CHECK(all(c(1:, j) == [(merge(i * j, 0, i <= j .and. i /= 3 .and. i /= 5), i = 1, n)]))
  end do

  b = 1
  call shift(b(2:n:2, :), 3)
  CHECK(all(b(1:n:2, :) == 1) .and. all(b(2:n:2, :) == 4))

contains
  subroutine shift(x, by)
    real(8), intent(inout) :: x(:, :)
    integer, intent(in) :: by
    do concurrent (j = 1:size(x, 2), i = 1:size(x, 1))
      x(i, j) = x(i, j) + by
    end do
  end subroutine
end program
