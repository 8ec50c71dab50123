! Pure procedures of another file need no directive. One that has a loop of its
! own serves both sides.
! SOURCES: parts/pure.f90
#include "check.inc"
program callees
  use pure_procedures
  implicit none
  real(8) :: a(20, 300), half
  integer :: i, j

  do concurrent (j = 1:300)
    call halve(2d0 * j, half)
    call fill(a(:, j), cube(half))
  end do
  CHECK(all(a == reshape([((j**3 + i, i = 1, 20), j = 1, 300)], shape(a))))
  call fill(a(1, :), 0d0)
  CHECK(all(a(1, :) == [(j, j = 1, 300)]))
end program
