! What a region writes to a function's result, or through the name that select
! type or select rank gives, reaches the host with no clause.
! LEVELS: -O2
#include "check.inc"
program results
  implicit none
  type :: cell
    real :: values(3) = 0
  end type
  type(cell) :: one, pair(2)
  real :: row(3) = 0

  CHECK(all(counted(3) == [1, 2, 3]))
  CHECK(all(pointed(3) == [2, 4, 6]))
  CHECK(word(4) == 'zazz')
  pair = cells()
  CHECK(all(pair(2)%values == [0, 1, 0]))
  call by_rank(row)
  call by_type(one, row)
  CHECK(all(row == [4, 5, 0]) .and. one%values(3) == 6)

contains
  function counted(n) result(numbers)
    integer, intent(in) :: n
    real, allocatable :: numbers(:)
    integer :: i
    allocate (numbers(n), source=0.)
    !$omp target teams distribute parallel do
    do i = 1, n
      numbers(i) = i
    end do
  end function

  function pointed(n)
    integer, intent(in) :: n
    real, pointer :: pointed(:)
    integer :: i
    allocate (pointed(n), source=2.)
    !$omp target teams distribute parallel do
    do i = 1, n
      pointed(i) = pointed(i) * i
    end do
  end function

  function word(n)
    integer, intent(in) :: n
    character(n) :: word
    word = 'zzzz'
    !$omp target
    word(2:2) = 'a'
    !$omp end target
  end function

  function cells()
    type(cell) :: cells(2)
    cells(2)%values = 0
    !$omp target
    cells(2)%values(2) = 1
    !$omp end target
  end function

  subroutine by_rank(numbers)
    real :: numbers(..)
    select rank (numbers)
    rank (1)
      !$omp target
      numbers(1) = 4
      !$omp end target
    end select
  end subroutine

  subroutine by_type(scalar, array)
    class(*) :: scalar, array(:)
    select type (scalar)
    type is (cell)
      !$omp target
      scalar%values(3) = 6
      !$omp end target
    end select
    select type (array)
    type is (real)
      !$omp target
      array(2) = 5
      !$omp end target
    end select
  end subroutine
end program
