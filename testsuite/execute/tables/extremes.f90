! Minima and maxima gather in windows, from values of either sign.
! TRACE: windows=480$
#include "check.inc"
program extremes
  implicit none
  integer, parameter :: n = 20000, bins = 40
  integer :: low(bins), want_low(bins), i, b
  integer(8) :: high(bins), want_high(bins)
  low = 500
  high = -5000000000_8
  want_low = low
  want_high = high
  do i = 1, n
    b = mod(i, 37) + 1
    want_low(b) = min(want_low(b), i - 20)
    want_high(b) = max(want_high(b), int(i - n + 20, 8))
  end do
  !$omp target enter data map(to: low)
  !$omp target teams distribute parallel do private(b) map(low, high)
  do i = 1, n
    b = mod(i, 37) + 1
    !$omp atomic
    low(b) = min(low(b), i - 20)
    !$omp atomic
    high(b) = max(high(b), int(i - n + 20, 8))
  end do
  !$omp target exit data map(from: low)
  CHECK(all(low == want_low))
  CHECK(all(high == want_high))
end program
