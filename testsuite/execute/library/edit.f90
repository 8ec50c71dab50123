! List-directed and formatted output gives the text that the host's gives.
#include "check.inc"
module edits
  implicit none
  integer, parameter :: lines = 14, width = 300
contains
  subroutine fill(text, x, n)
    !$omp declare target
    character(width), intent(out) :: text(lines)
    real(8), intent(in) :: x
    integer(8), intent(in) :: n
    real :: y
    integer :: table(2, 3), status
    character(3) :: short
    y = real(x)
    table = reshape([1, 2, 3, 4, 5, int(n)], [2, 3])
    write (text(1), *) x, y, n, int(n), int(n, 2), int(n, 1), n > 0
    write (text(2), *) 'a', 'bc', cmplx(y, 1), cmplx(-2, x, 8), 'd', table(2, :)
    write (text(3), '(f12.3, f6.0, f4.2, f3.2, f0.2, 1x, f0.0, f30.20)') x, x, x, x, y, y, y
    write (text(4), '(e14.5, e10.4, d14.3, e16.5e3, e12.3e1)') x, x, x, x, x
    write (text(5), '(ES14.5, es10.0, EN16.3, es16.5e4)') x, x, x, y
    write (text(6), '(1p, e14.5, g14.5, f14.2, -2p, e14.5, 3pe14.5)') x, x, y, x, x
    write (text(7), '(g14.5, g12.2e3, 2(1x, g0), 1x, g0.4)') x, x, x, y, x
#if __GNUC__ > 12
    text(7)(27:) = '' ! the host's library pads the exponent of G0
#endif
    write (text(8), '(sp, f10.2, i8, ss, i8, es12.3)') x, n, n, x
    write (text(9), '(i0, i4, i8.5, i3.0, 1x, z0, o24, b10.4, g0)') n, n, n, n, int(n), n, int(n, 1), n
    write (text(10), '(a, a2, a6, l3, g2.1, " it''s ""so""", t40, a, tr2, a)') 'one', 'two', 'three', n > 0, n < 0, 'x', 'y'
    write (text(11), '(*(i0, :, ", "))') table
    write (text(12), '(2(i3, 2("<", i2, ">")), "end", i3, "never")') table
    write (text(13), '(2f10.3, z18)') cmplx(y, -y), x
    write (short, '(i5)', iostat=status) n
    write (text(14), *) status /= 0
  end subroutine
end module

program main
  use edits
  use omp_lib
  use ieee_arithmetic
  implicit none
  integer, parameter :: cases = 18
  real(8) :: reals(cases) = [0d0, -0d0, 1d0, -1.5d0, 0.1d0, 0.0999999d0, 0.5d0, 2.5d0, -0.001d0, 999.9996d0, &
                             123456789d0, 1d9, 1d17, -2d-30, 1d120, 3d-200, 0d0, 0d0]
  integer(8) :: integers(cases)
  character(width) :: device(lines, cases), host(lines)
  integer :: i, line, failures
  reals(cases - 1) = ieee_value(0d0, ieee_negative_inf)
  reals(cases) = ieee_value(0d0, ieee_quiet_nan)
  integers = [0_8, (((-11_8)**i), i=1, cases - 2), -huge(1_8)]
  !$omp target teams distribute parallel do map(from: device)
  do i = 1, cases
    CHECK_ON_DEVICE()
    call fill(device(:, i), reals(i), integers(i))
  end do
  failures = 0
  do i = 1, cases
    call fill(host, reals(i), integers(i))
    do line = 1, lines
      if (device(line, i) == host(line)) cycle
      print '(a, 2i3 / a / a)', 'device and host differ at', line, i, trim(device(line, i)), trim(host(line))
      failures = failures + 1
    end do
  end do
  CHECK(failures == 0)
end program
