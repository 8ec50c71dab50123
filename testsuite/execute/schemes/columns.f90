! Array descriptors, reductions and lastprivate in a nest.
! SCHEMES: auto busy-wait dynamic
#include "check.inc"
program columns
  implicit none
  call try(0, 3)
  call try(5, 70)
  call try(33, 9)
  call try(2500, 3)
contains
  subroutine try(m, n)
    integer, intent(in) :: m, n
    integer(8), allocatable :: a(:, :), want(:, :), sums(:)
    integer(8) :: total
    integer :: i, j
    allocate (a(m, n), sums(n))
    a = reshape([(mod(i * 37, 101), i = 1, m * n)], [m, n])
    want = a
    total = 0
    call centre(a, sums, total)
    CHECK(total == sum(want))
    do j = 1, n
      CHECK(sums(j) == sum(want(:, j)))
      CHECK(all(a(:, j) == want(:, j) - sums(j) + m + j))
    end do
  end subroutine

  subroutine centre(a, sums, total)
    integer(8), intent(inout) :: a(:, :), sums(:), total
    integer(8) :: s
    integer :: i, j, last
    !$omp target teams distribute reduction(+:total) private(s, last) map(a, sums, total)
    do j = 1, size(a, 2)
      s = 0
      !$omp parallel do reduction(+:s) lastprivate(last)
      do i = 1, size(a, 1)
        s = s + a(i, j)
        last = i + j
      end do
      !$omp parallel do
      do i = size(a, 1), 1, -1
        a(i, j) = a(i, j) - s + last
      end do
      sums(j) = s
      total = total + s
    end do
  end subroutine
end program
