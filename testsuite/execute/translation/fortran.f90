! Fortran's own constructs give the same numbers on the device as on the host.
! SOURCES: parts/shapes.f90
! FLAGS: -ffp-contract=off
#include "check.inc"
module samples
  use shapes
  implicit none
contains
  subroutine numbers(out, one)
    !$omp declare target
    real(8), intent(out) :: out(:)
    integer, value :: one
    complex(8) :: a, b
    logical(1) :: small
    a = cmplx(3 * one, -4, 8)
    b = cmplx(0.5d0, 2 * one, 8)
    small = one > 0
    out(1:4) = [real(a / b), aimag(a / b), real(b / a), aimag(conjg(a) * b)]
    out(5:8) = [modulo(-7 * one, 3), mod(-7 * one, 3), nint(2.5 * one), floor(-2.5 * one)]
    out(9:12) = [ishft(one, 40 * one), ishftc(one, -one), popcnt(255 * one), leadz(one)]
    out(13:16) = [sign(2d0, -1d0 * one), (1.5d0 * one)**3, max(1d0, 2d0 * one), dim(5d0, 1d0 * one)]
    out(17) = merge(1, 2, small .neqv. .false.)
    out(18) = transfer(1.0 * one, one)
    out(19) = weights(one + 1)
  end subroutine

  function doubled(x) result(y)
    !$omp declare target
    real(8), intent(in) :: x(:)
    real(8) :: y(size(x))
    y = 2 * x
  end function

  subroutine arrays(out, one, absent)
    !$omp declare target
    real(8), intent(out) :: out(:)
    integer, intent(in) :: one
    integer, intent(in), optional :: absent
    real(8), target :: grid(-1:2, 3)
    real(8), pointer :: row(:)
    character(len=6) :: word
    type(box) :: crate
    integer :: i, total
    grid = 0
    row => grid(one, :)
    row = [(i * one, i = 1, 3)]
    where (grid < 1) grid = -1
    out(1:3) = doubled(grid(1, 3:1:-1))
    out(4:6) = [sum(grid), maxval(grid), dot_product(row, row)]
    word = 'abc'
    word(one + 3:) = 'z'
    out(7:8) = [ichar(word(4:4)), ichar(word(6:6))]
    out(9) = merge(1, 0, present(absent))
    crate%sides(one) = 5
    out(10) = crate%volume()
    out(11) = calls
    total = 0
    do i = 10, one, -3
      call add(i)
    end do
    out(12) = total
    out(13) = applied(halved, 9d0 * one)
  contains
    subroutine add(n)
      integer, intent(in) :: n
      select case (n)
      case (:3)
        total = total + 100
      case (4:7)
        total = total + n
      case default
        total = total - 1
      end select
    end subroutine

    real(8) function halved(x)
      real(8), intent(in) :: x
      halved = x / 2
    end function
  end subroutine

  real(8) function applied(f, x)
    !$omp declare target
    real(8), external :: f
    real(8), intent(in) :: x
    applied = f(x)
  end function
end module

program fortran
  use omp_lib
  use samples
  implicit none
  real(8) :: host(32), device(32)
  integer :: one, i
  one = command_argument_count() + 1
  call numbers(host(1:19), one)
  call arrays(host(20:), one)
  !$omp target map(from: device)
  CHECK_ON_DEVICE()
  call numbers(device(1:19), one)
  call arrays(device(20:), one)
  !$omp end target
  do i = 1, size(host)
    if (device(i) /= host(i)) print *, i, device(i), host(i)
  end do
  CHECK(all(device == host))
end program
