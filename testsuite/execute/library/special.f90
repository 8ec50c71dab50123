! Intrinsics that the device's library has its own way to compute.
! LEVELS: -O2
#include "check.inc"
module samples
  use ieee_arithmetic
  implicit none
  integer, parameter :: count = 28
contains
  function sample(n) result(values)
    !$omp declare target
    integer, intent(in) :: n
    real(8) :: values(count), x
    type(ieee_class_type) :: classes(9)
    integer :: i

    x = 15d0*n
    classes = [ieee_quiet_nan, ieee_negative_inf, ieee_negative_normal, &
               ieee_negative_denormal, ieee_negative_zero, ieee_positive_zero, &
               ieee_positive_denormal, ieee_positive_normal, ieee_positive_inf]
    do i = 1, 9
      values(i) = merge(1, 0, ieee_class(ieee_value(x, classes(i))) == classes(i)) + &
                  merge(2, 0, ieee_class(ieee_value(1.0, classes(i))) /= classes(4))
    end do
    values(10:14) = [sind(x), cosd(x), tand(x + 15*mod(n + 1, 2)), cotand(x + 1), real(sind(real(x)), 8)]
    values(15:22) = [bessel_jn(1, 4, abs(x)/100 + 1), bessel_yn(0, 3, abs(x)/100 + 1)]
    values(23:25) = [selected_int_kind(n), selected_real_kind(n), selected_real_kind(r=200*n)]
    values(26:28) = [ieee_copy_sign(1d0, x), ieee_rint(x/7), ieee_logb(x + 1)]
  end function
end module

program special
  use omp_lib
  use samples
  implicit none
  real(8) :: got(count, -30:40), draws(1000), one
  real :: narrow(10, 10)
  integer :: n

  !$omp target teams distribute parallel do map(from: got)
  do n = -30, 40
    CHECK_ON_DEVICE()
    got(:, n) = sample(n)
  end do
  do n = -30, 40
    CHECK(all(abs(got(:, n) - sample(n)) <= 1d-7*abs(sample(n))))
  end do

  narrow = 2
  !$omp target teams distribute parallel do map(from: draws) map(narrow) private(one)
  do n = 1, 1000
    call random_number(one)
    draws(n) = one
    if (n == 1) call random_number(narrow(::2, :))
  end do
  CHECK(all(draws >= 0 .and. draws < 1) .and. all(draws(2:) /= draws(:999)))
  CHECK(abs(sum(draws) - 500) < 40 .and. abs(sum((draws - 0.5)**2) - 1000/12.) < 10)
  CHECK(all(narrow(::2, :) < 1) .and. all(narrow(2::2, :) == 2))
end program
