! Device code can use the constants of a module whose file has no device code.
! SOURCES: parts/tables.f90
#include "check.inc"
module users
  use tables
  implicit none
contains
  integer function rank_of(item)
    !$omp declare target
    class(cell), intent(in) :: item
    rank_of = item%kind
    select type (item)
    type is (wall)
      rank_of = rank_of + 100
    end select
  end function

  real(8) function look_up(i)
    !$omp declare target
    integer, value :: i
    type(wall) :: side
    look_up = weights(2 * i) + cells(i)%kind + len_trim(names(i)) + rank_of(side)
  end function
end module

program main
  use omp_lib
  use users
  implicit none
  real(8) :: found(2)
  integer :: i
  !$omp target teams distribute parallel do map(from: found)
  do i = 1, 2
    CHECK_ON_DEVICE()
    found(i) = look_up(i)
  end do
  CHECK(all(found == [121.5d0, 133.5d0]))
end program
