! An internal procedure puts these variables in one frame. A region that names
! one must not map the others.
#include "check.inc"
program frame_spared
  implicit none
  integer :: a(100), b(100), i

  a = 1
  !$omp target enter data map(to: a)
  !$omp target teams distribute parallel do
  do i = 1, 100
    b(i) = i
  end do
  call add
  !$omp target exit data map(from: a)
  CHECK(all(a == b + 1))

contains
  subroutine add
    !$omp target teams distribute parallel do
    do i = 1, 100
      a(i) = a(i) + b(i)
    end do
  end subroutine
end program
