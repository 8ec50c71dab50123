! Variants of a function and of a subroutine, on the device and on the host.
#include "check.inc"
module choices
  implicit none
contains
  integer function off_host(a)
    integer, intent(in) :: a(:)
    off_host = 10 * sum(a)
  end function
  integer function total(a)
    !$omp declare variant(off_host) match(device={kind(nohost)})
    integer, intent(in) :: a(:)
    total = sum(a)
  end function
  subroutine add_on_host(n)
    integer, intent(inout) :: n
    n = n + 1000
  end subroutine
  subroutine add(n)
    !$omp declare variant(add_on_host) match(device={kind(host)})
    integer, intent(inout) :: n
    n = n + 2000
  end subroutine
  integer function chosen(offload)
    logical, intent(in) :: offload
    integer :: n, a(4)
    a = [1, 2, 3, 4]
    !$omp target if(offload) map(from: n)
    n = total(a(1:3))
    call add(n)
    !$omp end target
    chosen = n
  end function
end module

program variants
  use choices
  CHECK(chosen(.true.) == 2060)
  CHECK(chosen(.false.) == 1006)
end program
