! The host could not be given the new array.
! LEVELS: -O2
! STATUS: 2
! OUTPUT: At line 12 of file .*reallocation.f90
! OUTPUT: A compute construct cannot allocate 'c' for the host, or change its shape
program reallocation
  real, allocatable :: c(:)
  allocate (c(9), source=1.0)
  !$acc kernels
  c(1) = 2
  ! This one shrinks it.
  c = c(2:)
  !$acc end kernels
  print *, size(c)
end program
