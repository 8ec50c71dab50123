! A region that is launched again and again must see a pointer's new bounds, and
! a component's.
! LEVELS: -O2
#include "check.inc"
program repeated
  implicit none
  type holder
    integer, pointer :: p(:)
  end type
  integer, target :: a(8), b(8)
  integer, pointer :: p(:)
  type(holder) :: h
  integer :: out(2), step, i

  a = [(i, i = 1, 8)]
  b = -a
  h%p => a
  !$omp target enter data map(to: a, b, out, h)
  do step = 0, 11
    if (step < 6) then
      p(step / 3:) => a
    else
      p(step / 3:) => b
    end if
    h%p(step / 2:) => a
    !$omp target
    out(1) = p(7)
    !$omp end target
    !$omp target map(to: h%p)
    out(2) = h%p(7)
    !$omp end target
    !$omp target update from(out)
    CHECK(out(1) == p(7))
    CHECK(out(2) == h%p(7))
  end do
end program
