! What cannot be shown to be safe keeps the host's result.
! FLAGS: -w
#include "check.inc"
program in_order
  implicit none
  integer :: a(100), i, best, place

  a = 1
  do concurrent (i = 2:100, a(i - 1) == 1)
    a(i) = 2
  end do
  CHECK(a(1) == 1 .and. all(a(2:) == 2))

  a(63) = 9
  best = 0
  do concurrent (i = 1:100)
    if (a(i) > best) then
      best = a(i)
      place = i
    end if
  end do
  CHECK(best == 9 .and. place == 63)

  ! Only control flow says which element is an iteration's own.
  a = 5
  do concurrent (i = 1:100)
    do place = 1, 100
      if (place * place >= i * i) exit
    end do
    a(place) = a(place) + i
  end do
  CHECK(all(a == [(5 + i, i = 1, 100)]))
end program
