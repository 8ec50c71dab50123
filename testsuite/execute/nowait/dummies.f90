! A subroutine returns before its region starts, and takes with it the
! descriptors and references that the compiler mapped.
#include "check.inc"
module steps
  implicit none
contains
  subroutine explicit_shape(a, n, step)
    integer :: n, a(n), i
    integer, value :: step
    !$omp target teams distribute parallel do nowait depend(inout: a(1))
    do i = 1, n
      a(i) = a(i) * 2 + step
    end do
  end subroutine

  subroutine assumed_shape(a, step)
    integer :: a(:), step, i
    !$omp target teams distribute parallel do nowait depend(inout: a(1))
    do i = 1, size(a)
      a(i) = a(i) * 2 + step
    end do
  end subroutine

  subroutine allocated_dummy(a, step)
    integer, allocatable :: a(:, :)
    integer :: step
    !$omp target nowait depend(inout: a(1, 1), a(1, 2))
    a(:, :) = a * 2 + step
    !$omp end target
  end subroutine

  subroutine local_pointer(a, step)
    integer, target :: a(:)
    integer, pointer :: p(:)
    integer :: step
    p => a
    !$omp target nowait depend(inout: a(1))
    p = p * 2 + step
    !$omp end target
  end subroutine
end module

program dummies
  use steps
  implicit none
  integer, allocatable :: a(:, :)
  integer :: round, column, wanted(2)
  allocate(a(50, 2), source=0)
  wanted = 0
  do round = 1, 2
    if (round == 2) then
      !$omp target enter data nowait map(to: a) depend(out: a(1, 1), a(1, 2))
    end if
    call allocated_dummy(a, 3)
    do column = 1, 2
      call explicit_shape(a(:, column), 50, column)
      call assumed_shape(a(:, column), 5)
      call local_pointer(a(:, column), 7)
      wanted(column) = (((wanted(column) * 2 + 3) * 2 + column) * 2 + 5) * 2 + 7
    end do
  end do
  !$omp target exit data nowait map(from: a) depend(in: a(1, 1), a(1, 2))
  !$omp taskwait
  CHECK(all(a(:, 1) == wanted(1)) .and. all(a(:, 2) == wanted(2)))
end program
