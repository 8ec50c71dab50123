! A pointer that a region assigns keeps its value: on the device if a data
! directive has named it, and otherwise on the host.
#include "check.inc"
module links
  implicit none
  type view
    real, pointer :: row(:) => null()
  end type
contains
  subroutine choose(p, a, j)
    !$acc routine seq
    real, pointer :: p(:)
    real, target :: a(:, :)
    integer, value :: j
    p => a(:, j)
  end subroutine

  subroutine swap(old, new, steps)
    real, pointer :: old(:), new(:), other(:)
    integer :: steps, step, i
    nullify (other)
    !$acc kernels
    do step = 1, steps
      do i = 1, size(old)
        new(i) = old(i) + 1
      end do
      other => old
      old => new
      new => other
    end do
    !$acc end kernels
  end subroutine

  subroutine kept_on_device(a, b)
    real, target :: a(:), b(:)
    real, pointer :: p(:)
    p => a
    !$acc data copy(p, b)
    !$acc serial
    p => b(3:)
    !$acc end serial
    !$acc serial
    p(1) = -size(p)
    !$acc end serial
    !$acc end data
    CHECK(associated(p, a) .and. b(3) == 2 - size(b))
  end subroutine
end module

program pointers
  use links
  implicit none
  integer, parameter :: n = 50
  real, target :: a(n, 4), x(n), y(n)
  real, pointer :: p(:), q(:), unset(:), least
  type(view) :: v
  integer :: i, j

  a = 1
  j = 2
  !$acc kernels
  unset => a(:, j)
  unset = 5
  !$acc end kernels
  CHECK(associated(unset, a(:, 2)) .and. sum(a) == 8 * n)

  nullify (p, least)
  !$acc kernels copy(a)
  a(7, 3) = -1
  if (a(7, 3) < 0) p => a(2:n:2, 4)
  p = 9
  !$acc end kernels
  CHECK(associated(p, a(2:n:2, 4)) .and. sum(a(:, 4)) == 5 * n)

  !$acc serial async
  call choose(p, a, 3)
  do i = 1, n
    if (p(i) < 0) least => p(i)
  end do
  v%row => p(5:)
  !$acc end serial
  !$acc wait
  CHECK(associated(p, a(:, 3)) .and. associated(least, a(7, 3)))
  CHECK(associated(v%row, a(5:, 3)))

  !$acc parallel num_gangs(3) copy(x)
  least => a(1, 2)
  !$acc loop gang
  do i = 1, n
    x(i) = least
  end do
  !$acc end parallel
  CHECK(associated(least, a(1, 2)) .and. all(x == 5))

  !$acc serial
  if (least == 5) nullify (p)
  !$acc end serial
  CHECK(.not. associated(p))

  p => x
  q => y
  call swap(p, q, 3)
  CHECK(associated(p, y) .and. associated(q, x) .and. all(p == 8))

  call kept_on_device(x, y)
end program
