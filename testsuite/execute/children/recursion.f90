! A recursive procedure with a parallel loop at each level.
! TRACE: child kernel: depth=2
#include "check.inc"
module trees
contains
  recursive subroutine count_nodes(level, nodes)
    !$omp declare target
    integer, intent(in) :: level
    integer, intent(out) :: nodes
    integer :: part, below, total
    total = 1
    if (level > 0) then
      !$omp parallel do private(below) reduction(+:total)
      do part = 1, 3
        call count_nodes(level - 1, below)
        total = total + below
      end do
    end if
    nodes = total
  end subroutine
end module

program recursion
  use trees
  integer :: nodes
  !$omp target map(from:nodes)
  call count_nodes(3, nodes)
  !$omp end target
  CHECK(nodes == 40)
end program
