! DO loops with any step, collapsed or not, and their variables' last values.
#include "check.inc"
program steps
  implicit none
  call single(1, 100, 1)
  call single(100, -100, -7)
  call single(5, 4, 1)
  call collapsed(9)
  call linear_variable(3)
contains
  subroutine single(first, last, step)
    integer, intent(in) :: first, last, step
    integer :: runs(-100:100), i, final
    runs = 0
    !$omp target teams distribute parallel do lastprivate(i)
    do i = first, last, step
      runs(i) = runs(i) + 1
    end do
    final = i
    do i = first, last, step
      runs(i) = runs(i) - 1
    end do
    CHECK(all(runs == 0))
    CHECK(i == first .or. final == i)
  end subroutine

  subroutine collapsed(n)
    integer, intent(in) :: n
    integer :: cell(n, 12), i
    integer(8) :: j
    cell = 0
    !$omp target teams distribute parallel do simd collapse(2) lastprivate(i, j)
    do j = 12, 1, -2
      do i = 1, n
        cell(i, j) = cell(i, j) + i * int(j)
      end do
    end do
    CHECK(i == n + 1 .and. j == 0)
    CHECK(all(cell(:, 1::2) == 0))
    CHECK(all(cell(n, 2::2) == n * [2, 4, 6, 8, 10, 12]))
    !$omp target teams loop collapse(2)
    do j = 1, 12
      do i = 1, n
        cell(i, j) = i - int(j)
      end do
    end do
    CHECK(sum(cell) == 12 * n * (n + 1) / 2 - n * 78)
  end subroutine

  subroutine linear_variable(step)
    integer, intent(in) :: step
    integer :: seen(50), pair(2), i, k
    k = 10
    !$omp target map(tofrom: k)
    !$omp parallel do linear(k:(step))
    do i = 1, 50
      seen(i) = k
      k = k + step
    end do
    !$omp end target
    CHECK(k == 10 + 50 * step)
    CHECK(all(seen == [(10 + step * i, i = 0, 49)]))
    pair = [1, 2]
    !$omp target map(tofrom: pair)
    !$omp simd linear(pair:2)
    do i = 1, 50
      seen(i) = sum(pair)
      pair = pair + 2
    end do
    !$omp end target
    CHECK(all(pair == [101, 102]) .and. seen(50) == 199)
  end subroutine
end program
