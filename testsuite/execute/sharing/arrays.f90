! Private copies of scalars, arrays, allocatables and arguments.
#include "check.inc"
program arrays
  implicit none
  integer :: last
  call automatic(4, last)
  CHECK(last == 64)
  call allocated_copy()
contains
  subroutine automatic(n, last)
    integer, intent(in) :: n
    integer, intent(out) :: last
    integer :: scratch(n), weights(3), final(2), sums(64), i
    weights = [1, 2, 3]
    !$omp target teams distribute parallel do private(scratch) &
    !$omp firstprivate(weights) lastprivate(last, final)
    do i = 1, 64
      scratch = i
      sums(i) = sum(scratch) + weights(3)
      last = i
      final = [i, -i]
    end do
    CHECK(all(sums == [(n * i + 3, i = 1, 64)]))
    CHECK(all(final == [64, -64]))
  end subroutine

  subroutine allocated_copy()
    integer, allocatable :: row(:)
    integer :: sums(10), i
    allocate (row(5), source=2)
    ! On the target construct itself, GCC 12 would copy only the descriptor.
    !$omp target map(to: row)
    !$omp parallel do firstprivate(row) num_threads(10) schedule(static, 1)
    do i = 1, 10
      row(1) = i
      sums(i) = sum(row)
    end do
    !$omp end target
    CHECK(all(sums == [(8 + i, i = 1, 10)]))
    CHECK(all(row == 2))
  end subroutine
end program
