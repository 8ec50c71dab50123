! A variable of a common block, or an equivalenced one, is private to a region
! wherever a plain variable would be.
#include "check.inc"
program private_commons
  implicit none
  integer :: steps, scratch, table(3), row, total, first, alias, resident, i
  common /state/ steps, scratch, table, row
  common /kept/ resident
  !$omp declare target(/kept/)
  equivalence (first, alias)

  steps = 1
  scratch = 2
  table = [1, 2, 3]
  first = 4
  !$omp target firstprivate(steps, table, first) private(scratch) map(from: total)
  steps = steps + 5
  scratch = 7
  table(2) = 20
  first = first + 1
  total = steps + scratch + sum(table) + first
  !$omp end target
  CHECK(total == 6 + 7 + 24 + 5)
  CHECK(steps == 1 .and. scratch == 2 .and. table(2) == 2 .and. alias == 4)

  total = 0
  !$omp target teams distribute parallel do firstprivate(steps) private(scratch) &
  !$omp reduction(+: total)
  do i = 1, 100
    scratch = i * steps
    total = total + scratch
  end do
  CHECK(total == 5050 .and. scratch == 2)

  ! A scalar with no clause has the host's value, and does not change it.
  !$omp target data map(to: steps, scratch, table, row)
  steps = 3
  !$omp target map(from: total)
  total = steps * steps
  !$omp end target
  !$omp end target data
  !$omp target
  scratch = steps
  table(1) = scratch + steps
  !$omp end target
  CHECK(total == 9 .and. scratch == 2 .and. table(1) == 6)

  ! The region gets the copies of a host construct around it.
  !$omp parallel do num_threads(2) private(steps, table, total)
  do row = 1, 2
    steps = 10 * row
    table = 100 * row
    !$omp target map(from: total)
    total = row * row + steps + steps + table(1) + table(3)
    table(2) = row
    !$omp end target
    CHECK(total == row * row + 220 * row .and. table(2) == row)
  end do
  CHECK(steps == 3 .and. table(2) == 2)

  ! These are mapped.
  !$omp target map(tofrom: steps, table)
  steps = steps + 6
  table(2) = 30
  !$omp end target
  !$omp target defaultmap(tofrom: scalar)
  scratch = scratch + steps
  !$omp end target
  CHECK(steps == 9 .and. table(2) == 30 .and. scratch == 11)
  !$omp target teams distribute parallel do reduction(+: steps) lastprivate(scratch)
  do row = 1, 100
    steps = steps + row
    scratch = row
  end do
  CHECK(steps == 5059 .and. scratch == 100)
  !$omp target
  resident = 8
  resident = resident + 1
  !$omp end target
  !$omp target update from(resident)
  CHECK(resident == 9)
end program
