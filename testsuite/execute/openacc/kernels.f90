! The loops and array statements of 'kernels' give the host's results, whether
! or not they are independent.
! LEVELS: -O2
#include "check.inc"
module both
  implicit none
  integer, parameter :: n = 60
contains
  subroutine work(a, b, c, m, p, s, last, on_device)
    integer :: m
    real(8) :: a(m, m), b(:, :), s(4)
    real(8), allocatable :: c(:)
    real(8), pointer :: p(:)
    integer :: last, i, j, k
    real(8) :: t, total, fixed(n, n)
    logical :: on_device

    if (on_device) then
      !$acc kernels create(fixed)
#include "parts/statements.inc"
      !$acc end kernels
    else
#include "parts/statements.inc"
    end if
  end subroutine
end module

program kernels
  use both
  implicit none
  real(8) :: a(n, n, 2), b(2 * n, n, 2), s(4, 2)
  real(8), target :: q(n, 2)
  real(8), allocatable :: c(:), first(:)
  real(8), pointer :: p(:)
  integer :: last(2), side, i

  do side = 1, 2
    a(:, :, side) = reshape([(mod(i, 29), i = 1, n * n)], [n, n])
    b(:, :, side) = reshape([(mod(i, 13), i = 1, 2 * n * n)], [2 * n, n])
    q(:, side) = 0
    last(side) = 0
    p => q(:, side)
    call move_alloc(c, first)
    call work(a(:, :, side), b(::2, :, side), c, n, p, s(:, side), last(side), side == 2)
  end do
  CHECK(all(a(:, :, 1) == a(:, :, 2)) .and. all(b(:, :, 1) == b(:, :, 2)))
  CHECK(all(c == first) .and. all(q(:, 1) == q(:, 2)))
  CHECK(all(s(:, 1) == s(:, 2)) .and. last(1) == last(2) .and. last(1) > 0)
end program
