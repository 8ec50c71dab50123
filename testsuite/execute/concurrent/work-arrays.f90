! An array that only a callee writes may be its scratch, or have a part for
! each iteration.
! FLAGS: -w -fheddle-check
! DEVICE: emulator
! LEVELS: -O2
#include "check.inc"
module callees
  implicit none
  integer, parameter :: n = 600
contains
  pure subroutine triple(x, work, y)
    real(8), intent(in) :: x
    real(8), intent(out) :: work(:), y
    work = x
    y = sum(work)
  end subroutine

  pure subroutine column(i, work, y)
    integer, intent(in) :: i
    real(8), intent(inout) :: work(3), y(n)
    work = i
    y(i) = sum(work)
  end subroutine

  subroutine run(y, z, kept)
    real(8) :: y(n), z(n), kept(3), own(3)
    integer :: i
    do concurrent (i = 1:n)
      call column(i, own, y)
      z(i) = y(i)
    end do
    CHECK(all(y == [(3 * i, i = 1, n)]) .and. all(z == y))
    do concurrent (i = 1:n)
      call triple(y(i), kept, z(i))
    end do
    CHECK(all(z == 3 * y))
    do concurrent (i = 1:n)
      call column(i, kept, z)
    end do
    CHECK(all(z == y))
  end subroutine
end module

program work_arrays
  use callees
  real(8) :: y(n), z(n), kept(3)
  call run(y, z, kept)
end program
