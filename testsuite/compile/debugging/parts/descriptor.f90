! The descriptor is mapped with its structure, and the array is not.
program descriptor
  implicit none
  type :: mesh
    real, pointer :: weights(:)
  end type
  type(mesh) :: grid
  real :: total(10)
  integer :: i

  allocate(grid%weights(10))
  grid%weights = 1
  !$omp target teams distribute parallel do map(to: grid) map(from: total)
  do i = 1, 10
    total(i) = 2 * grid%weights(i) ! at component
  end do
end program
