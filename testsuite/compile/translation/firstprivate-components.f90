! Allocatable components are not copied, so the user is told.
! STAGE: compile
subroutine first_value(value)
  type field
    real, allocatable :: values(:)
  end type
  type(field) :: u
  real :: value
  u%values = [1.0]
  ! WARNING+1: cannot reach what firstprivate .u. has allocated
  !$omp target firstprivate(u) map(from: value)
  value = u%values(1)
  !$omp end target
end subroutine
