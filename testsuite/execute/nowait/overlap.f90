! Combined constructs with nowait go on beside the host, even where gfortran
! drops a depend clause.
! LEVELS: -O2
#include "check.inc"
program overlap
  use omp_lib
  implicit none
  integer :: go(1), seen(2), i, now
  double precision :: start
  go = 0
  seen = 0
  !$omp target enter data map(to: go, seen)
  !$omp target teams distribute map(go) & ! no depend here
  ! A comment may come between.
  !$omp& private(start, now) nowait
  do i = 1, 1
    start = omp_get_wtime()
    now = 0
    do while (now == 0 .and. omp_get_wtime() - start < 20)
      !$omp atomic read
      now = go(1)
    end do
    seen(1) = now
  end do
  !$omp target teams distribute nowait &
  !$omp depend(out: seen)
  do i = 2, 2
    seen(i) = 4
  end do
  go = 3
  !$omp target update to(go)
  !$omp taskwait
  !$omp target exit data map(from: seen)
  CHECK(all(seen == [3, 4]))
end program
