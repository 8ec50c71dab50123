! FLAGS: -fheddle-recursion=explicit
#include "check.inc"
module recursions
  implicit none
  type pair
    real(8) :: weight
    integer :: nodes
  end type
contains
  ! Every argument is the address of a caller's temporary.
  recursive integer function binomial(n, k) result(ways)
    !$omp declare target
    integer, intent(in) :: n, k
    ways = 1
    if (k > 0 .and. k < n) ways = binomial(n - 1, k - 1) + binomial(n - 1, k)
  end function

  recursive subroutine quicksort(values)
    !$omp declare target
    integer, intent(inout) :: values(:)
    integer :: k, low, kept
    if (size(values) < 2) return
    low = 1
    do k = 2, size(values)
      if (values(k) >= values(1)) cycle
      low = low + 1
      kept = values(k); values(k) = values(low); values(low) = kept
    end do
    kept = values(1); values(1) = values(low); values(low) = kept
    call quicksort(values(:low - 1))
    call quicksort(values(low + 1:))
  end subroutine

  recursive function weigh(n, scale) result(total)
    !$omp declare target
    integer, value :: n
    real(8), intent(in), optional :: scale
    type(pair) :: total, other
    total = pair(n, 1)
    if (present(scale)) total%weight = total%weight + scale
    if (n < 1) return
    call halve(n, total)
    other = weigh(n - 2)
    total = pair(total%weight - other%weight, total%nodes + other%nodes)
  end function

  recursive subroutine halve(n, total)
    !$omp declare target
    integer, intent(in) :: n
    type(pair), intent(inout) :: total
    type(pair) :: part
    part = weigh(n - 1, total%weight / 2)
    total = pair(part%weight, part%nodes + total%nodes)
  end subroutine

  recursive subroutine compute(i, answers)
    !$omp declare target
    integer, intent(in) :: i
    integer, intent(out) :: answers(4)
    integer :: values(20), k
    type(pair) :: total
    do k = 1, 20
      values(k) = mod(k * k * i + 7 * k, 101)
    end do
    call quicksort(values(1:20:2))
    total = weigh(mod(i, 8))
    answers(1) = binomial(mod(i, 11), mod(i, 4))
    answers(2) = 0
    do k = 1, 20
      answers(2) = mod(answers(2) * 3 + values(k), 100003)
    end do
    answers(3) = int(total%weight * 256)
    answers(4) = total%nodes
  end subroutine
end module

program procedures
  use recursions
  implicit none
  integer :: i, got(4, 100), want(4, 100)
  !$omp target teams distribute parallel do map(from: got)
  do i = 1, 100
    call compute(i, got(:, i))
  end do
  do i = 1, 100
    call compute(i, want(:, i))
  end do
  CHECK(all(got == want))
  CHECK(got(1, 10) == 45)
end program
