! STATUS: 3
! OUTPUT: ^ERROR STOP 3$
program main
  use omp_lib
  implicit none
  integer :: i
  !$omp target teams distribute parallel do
  do i = 1, 1000
    if (i > 500 .and. .not. omp_is_initial_device()) error stop 3
  end do
end program
