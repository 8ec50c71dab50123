! The locality clauses, which gfortran has from 15. It drops 'reduce'.
#include "check.inc"
program locality
  implicit none
  integer, parameter :: n = 2000
  integer :: i, t, base, pair(2), a(n), total, counts(0:7), highest(0:7)

  t = -1
  base = 10
  total = 1
  counts = 1
  highest = 0
#if __GNUC__ >= 15
  do concurrent (i = 1:n) local(t, pair) local_init(base) shared(a) &
    reduce(+:total, counts) reduce(max:highest)
    t = 2 * i
    base = base + t
    pair = [base, i]
    a(i) = pair(1) - pair(2)
    total = total + i
    counts(mod(i, 8)) = counts(mod(i, 8)) + 2
    if (i < 100) highest(mod(i, 8)) = max(highest(mod(i, 8)), i)
  end do
  CHECK(t == -1 .and. base == 10 .and. total == 1 + n * (n + 1) / 2)
  CHECK(all(a == [(10 + i, i = 1, n)]) .and. all(counts == 1 + n / 4))
  CHECK(all(highest == [96, 97, 98, 99, 92, 93, 94, 95]))
#else
  do concurrent (i = 1:n)
    block
      integer :: t
      t = 2 * i
      a(i) = t
    end block
  end do
  CHECK(t == -1 .and. a(n) == 2 * n)
#endif
end program
