! Each reducing intrinsic in 'kernels' is a flat reduction, wherever its result
! goes. No part needs a team that spans the device.
! LEVELS: -O2
! TRACE-NOT: busy-wait|if-master
#include "check.inc"
module reductions
  implicit none
contains
  subroutine work(x, y, m, k, r, total, on_device)
    real(8), allocatable :: x(:)
    real(8) :: y(:), r(:), total
    logical :: m(:), on_device
    integer :: k(:, :)
    if (on_device) then
      !$acc kernels
#include "parts/reductions.inc"
      !$acc end kernels
    else
#include "parts/reductions.inc"
    end if
  end subroutine
end module

program intrinsics
  use, intrinsic :: ieee_arithmetic
  use reductions
  implicit none
  integer, parameter :: n = 700
  real(8), allocatable :: x(:)
  real(8) :: y(2 * n), r(10, 2), total(2), nan
  integer :: k(7, 9), round, side, last, i
  logical :: m(n)

  nan = ieee_value(nan, ieee_quiet_nan)
  k = reshape([(mod(i * 11, 37), i = 1, 63)], shape(k))
  do round = 1, 5
    y = [(mod(i * 7, 23) - 30, i = 1, 2 * n)]
    m = [(mod(i, 3) == 0 .and. round /= 2, i = 1, n)]
    if (round == 3) y(:11) = nan
    if (round == 4) y = nan
    last = merge(0, n, round == 5)
    do side = 1, 2
      x = [(mod(i, 5), i = 1, last)]
      total(side) = 3
      !$acc data copy(total(side:side)) if(side == 2 .and. round == 1)
      call work(x, y(:2 * last:2), m(:last), k, r(:, side), total(side), side == 2)
      !$acc end data
    end do
    CHECK(all(r(:, 1) == r(:, 2) .or. ieee_is_nan(r(:, 1)) .and. ieee_is_nan(r(:, 2))))
    CHECK(total(1) == total(2))
  end do
end program
