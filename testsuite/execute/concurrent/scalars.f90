! Private scalars, scratch arrays and reductions, with no clause for them.
! LEVELS: -O2
#include "check.inc"
module state
  implicit none
  real(8) :: kept, work(3)
contains
  subroutine total(x, s)
    real(8), intent(in) :: x(:)
    real(8), intent(inout) :: s
    integer :: i
    do concurrent (i = 1:size(x))
      s = s - 2 * x(i) + 3 * x(i)
    end do
  end subroutine

  function largest(x)
    real(8), intent(in) :: x(:)
    real(8) :: largest
    integer :: i
    largest = -huge(largest)
    do concurrent (i = 1:size(x))
      largest = max(x(i), largest, 0d0)
    end do
  end function
end module

program scalars
  use state
  implicit none
  integer, parameter :: n = 3000
  real(8) :: x(n), y(n), t, s, least, row, scratch(4)
  integer :: i, j, found, bits, evens
  logical :: any_large, all_small
  complex(8) :: z

  x = [(mod(i * 37, 1001), i = 1, n)]
  do concurrent (i = 1:n)
    t = x(i) + 1
    kept = t * t
    y(i) = kept - t
  end do
  CHECK(all(y == x * (x + 1)))

  s = 5
  call total(x, s)
  CHECK(s == sum(x) + 5)
  CHECK(largest(x) == 1000)

  least = 1d9
  bits = 0
  evens = 0
  z = 0
  any_large = .false.
  all_small = .true.
  do concurrent (i = 1:n)
    if (x(i) + 2 < least) least = x(i) + 2
    bits = ior(bits, ishft(1, mod(i, 9)))
    if (mod(i, 2) == 0) evens = evens + 1
    z = z + cmplx(1, i, 8)
    any_large = any_large .or. x(i) == 1000
    all_small = all_small .and. x(i) < 1000
  end do
  CHECK(least == 2 .and. bits == 511 .and. evens == n / 2)
  CHECK(z == cmplx(n, n * (n + 1) / 2, 8))
  CHECK(any_large .and. .not. all_small)

  ! One iteration alone defines it.
  found = 0
  do concurrent (i = 1:n)
    if (i == 1234) found = i
  end do
  CHECK(found == 1234)

  s = 0
  do concurrent (i = 1:100)
    row = 0
    do concurrent (j = 1:i)
      row = row + j
    end do
    y(i) = row
    s = s + row
  end do
  CHECK(all(y(1:100) == [(i * (i + 1) / 2, i = 1, 100)]) .and. s == sum(y(1:100)))

  scratch(4) = 10
  do concurrent (i = 1:n)
    do j = 1, 3
      scratch(j) = j * x(i)
      work(j) = i
    end do
    y(i) = sum(scratch) + work(mod(i, 3) + 1)
  end do
  CHECK(all(y == 6 * x + 10 + [(i, i = 1, n)]))
end program
