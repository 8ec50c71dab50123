! Constructs that GCC expands, as gfortran spells them.
#include "check.inc"
program constructs
  use omp_lib
  implicit none
  integer, parameter :: n = 50
  integer :: order(n), chain(0:n), filled(n), length, total, copied, i

  length = 0
  total = 0
  chain = 0
  !$omp target parallel num_threads(7) map(length, total) private(copied)
  CHECK_ON_DEVICE()
  !$omp do ordered schedule(dynamic, 2)
  do i = n, 1, -1
    !$omp ordered
    length = length + 1
    order(length) = i
    !$omp end ordered
  end do
  !$omp end do nowait
  !$omp do ordered(1)
  do i = 1, n
    !$omp ordered depend(sink: i - 1)
    chain(i) = chain(i - 1) + i
    !$omp ordered depend(source)
  end do
  !$omp workshare
  filled = order + 1
  !$omp end workshare
  !$omp single
  copied = 3
  !$omp taskloop reduction(+: total) num_tasks(4)
  do i = 1, n
    total = total + i
  end do
  !$omp end single copyprivate(copied)
  !$omp critical (tally)
  total = total + copied
  !$omp end critical (tally)
  !$omp end target parallel

  CHECK(all(order == [(i, i = n, 1, -1)]))
  CHECK(all(filled == order + 1))
  CHECK(chain(n) == n * (n + 1) / 2)
  CHECK(total == chain(n) + 21)
end program
