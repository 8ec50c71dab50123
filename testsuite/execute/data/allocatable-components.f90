! From GCC 15, mapping a variable maps its allocatable components too. Older
! ones refuse such a map.
! LEVELS: -O2
#include "check.inc"
program allocatable_components
  use omp_lib
  implicit none
  type field
#if __GNUC__ >= 15
    real(8), allocatable :: values(:)
#else
    real(8) :: values(3)
#endif
  end type
  type(field) :: u
  real(8) :: total
  integer :: i

  u%values = [1, 2, 3]
  total = 0
  !$omp target teams distribute parallel do map(u) reduction(+: total)
  do i = 1, 3
    CHECK_ON_DEVICE()
    u%values(i) = 2*u%values(i)
    total = total + u%values(i)
  end do
  CHECK(total == 12 .and. all(u%values == [2, 4, 6]))
end program
