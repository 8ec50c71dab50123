! Pointers, components and module variables need no clause.
! GCC: 13
! MEMORY: pageable
#include "check.inc"
module things
  !$omp requires unified_shared_memory
  type :: node
    real, allocatable :: values(:)
    type(node), pointer :: next => null()
  contains
    procedure :: total
  end type
  real, allocatable :: weights(:)
  !$omp declare target(weights)
contains
  real function total(self)
    !$omp declare target
    class(node), intent(in) :: self
    total = sum(self%values * weights)
  end function
end module

program shared_memory
  use omp_lib
  use things
  implicit none
  !$omp requires unified_shared_memory
  class(node), pointer :: first
  real, allocatable :: own(:)
  real :: found

  allocate (first)
  allocate (first%next)
  weights = [1, 10]
  own = [7, 7]
  first%values = [1, 2]
  first%next%values = [3, 4]
  !$omp target map(to: found) firstprivate(own)
  CHECK_ON_DEVICE()
  own(1) = 100
  found = first%total() + first%next%total() + own(1)
  first%next%values(2) = own(2)
  !$omp end target
  CHECK(found == 164)
  CHECK(first%next%values(2) == 7 .and. own(1) == 7)
end program
