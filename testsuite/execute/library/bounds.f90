! FLAGS: -fcheck=bounds
! STATUS: 2
! OUTPUT: At line 15 of file .*bounds\.f90
! OUTPUT: ^Fortran runtime error: Index '6' of dimension 1 of array 'items' above upper bound of 5$
program main
  use omp_lib
  implicit none
  integer :: i, last
  integer, allocatable :: items(:)
  last = 6
  !$omp target private(items)
  allocate (items(5))
  do i = 1, last
    if (omp_is_initial_device()) exit
    items(i) = i
  end do
  !$omp end target
end program
