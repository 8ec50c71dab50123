! Components are the program's to map, and 'declare create' follows 'allocate'.
! ENV: HEDDLE_ALLOW_STALE_READS=1
#include "check.inc"
module fields
  implicit none
  type field
    integer :: n
    real(8), allocatable :: u(:, :), unused(:)
    real(8), pointer :: v(:) => null()
  contains
    procedure :: scale
  end type
  real(8), allocatable :: weights(:)
  real(8) :: factor
  !$acc declare create(weights, factor)
contains
  real(8) function weighted(i)
    !$acc routine seq
    integer, value :: i
    weighted = factor * weights(i)
  end function

  subroutine scale(self, by, extra)
    class(field) :: self
    real(8) :: by
    real(8), optional :: extra(:)
    integer :: i, j
    !$acc parallel loop collapse(2) present(self, extra) async(1)
    do j = 1, 3
      do i = 1, self%n
        self%u(i, j) = by * self%u(i, j) + self%v(i)
        if (present(extra)) self%u(i, j) = extra(i)
      end do
    end do
  end subroutine

  subroutine add_one(x, n)
    integer :: n, i
    real(8) :: x(*)
    !$acc data present(x(1:n))
    !$acc parallel loop
    do i = 1, n
      x(i) = x(i) + 1
    end do
    !$acc end data
  end subroutine
end module

program types
  use fields
  use openacc
  implicit none
  integer, parameter :: n = 200
  type(field) :: f(2)
  real(8), target :: store(n)
  integer :: i, j, round

  do round = 1, 2
    allocate (weights(round * n))
    weights = [(i, i = 1, round * n)]
    factor = round
    !$acc update device(weights, factor)
    !$acc parallel loop
    do i = 1, n
      store(i) = weighted(round * i)
    end do
    CHECK(all(store == [(round * round * i, i = 1, n)]))
    deallocate (weights)
  end do

  f(2)%n = n
  allocate (f(2)%u(n, 3), f(2)%unused(n))
  f(2)%v => store
  !$acc enter data copyin(f, store)
  !$acc enter data create(f(2)%u) attach(f(2)%v)
  CHECK(.not. acc_is_present(f(2)%unused))
  !$acc parallel loop gang default(present)
  do j = 1, 3
    !$acc loop vector
    do i = 1, n
      f(2)%u(i, j) = j
    end do
  end do
  call add_one(store, n)
  call f(2)%scale(2d0)
  f(2)%u = 0
  !$acc update self(f(2)%u(:, 2)) wait(1)
  CHECK(all(f(2)%u(:, 2) == 5 + store) .and. all(f(2)%u(:, 3) == 0))
  !$acc exit data copyout(f(2)%u)
  CHECK(all(f(2)%u(:, 3) == 7 + store))
  !$acc exit data delete(f, store)
  CHECK(.not. acc_is_present(store))
end program
