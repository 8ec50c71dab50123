! A device call to a procedure that has only a host definition.
! SOURCES: parts/host-only.f90
program main
  implicit none
  integer :: result
  !$omp target map(from: result)
  call host_only(result) ! ERROR: host_only
  !$omp end target
  print *, result
end program
