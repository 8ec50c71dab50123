! A sum that an inner loop reduces is missing from the outer loop's 'private'.
! UNCHECKED: these are races
#include "check.inc"
program shared_sums
  implicit none
  real(8) :: x(10, 30), sums(10)
  integer :: m

  x = 1
  do m = 3, 30, 9
    call add_rows(x, sums, 10, m)
    CHECK(all(sums == m))
  end do

contains
  subroutine add_rows(x, sums, n, m)
    integer :: n, m, i, k
    real(8) :: x(n, m), sums(n), t
    !$omp target teams loop
    do i = 1, n
      t = 0
      !$omp loop reduction(+: t)
      do k = 1, m
        t = t + x(i, k)
      end do
      sums(i) = t
    end do
  end subroutine
end program
