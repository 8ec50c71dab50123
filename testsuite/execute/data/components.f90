! The ways to map an array component that gfortran 12 accepts, and a pointer to nothing.
! LEVELS: -O2
#include "check.inc"
program components
  implicit none
  type field
    integer, allocatable :: values(:)
  end type
  type view
    integer :: n
    integer, pointer :: values(:)
  end type
  type(view) :: v
  type(field), target :: f
  integer, pointer :: alias(:), nothing(:) => null()
  logical :: has_target
  integer :: i

  allocate (f%values(40), source=0)
  call number(f%values)
  CHECK(sum(f%values) == 820)

  v = view(40, f%values)
  !$omp target teams distribute parallel do map(v%n, v%values)
  do i = 1, 40
    v%values(i) = v%values(i) + v%n
  end do
  CHECK(sum(f%values) == 2420)

  alias => f%values
  !$omp target teams distribute parallel do map(alias)
  do i = 1, 40
    alias(i) = 1
  end do
  CHECK(sum(f%values) == 40)

  !$omp target map(nothing) map(from: has_target)
  has_target = associated(nothing)
  !$omp end target
  CHECK(.not. has_target)

  ! Mapped, but not used.
  !$omp target map(nothing, alias) map(from: has_target)
  has_target = .true.
  !$omp end target
  CHECK(has_target)

contains
  subroutine number(values)
    integer :: values(:), j
    !$omp target teams distribute parallel do map(values)
    do j = 1, size(values)
      values(j) = j
    end do
  end subroutine
end program
