! A module's device function and variable, used from another file.
! SOURCES: parts/physics.f90
#include "check.inc"
program main
  use omp_lib
  use physics
  implicit none
  integer :: i, total

  factor = 5
  !$omp target update to(factor)
  total = 0
  !$omp target teams distribute parallel do reduction(+: total) map(tofrom: total)
  do i = 1, 100
    CHECK_ON_DEVICE()
    total = total + scaled(i)
  end do
  CHECK(total == 5 * 5050)
end program
