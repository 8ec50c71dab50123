! Pi by the midpoint rule: a reduction over an allocatable array.
!   heddle-gfortran -O2 -fopenmp -foffload=nvptx integral.f90 -o integral
program integral
  use, intrinsic :: iso_fortran_env, only: real64
  use omp_lib, only: omp_is_initial_device
  implicit none
  integer, parameter :: n = 100000
  real(real64), allocatable :: height(:)
  real(real64) :: total
  logical :: on_host
  integer :: i

  allocate (height(n))
  total = 0

  !$omp target data map(alloc: height)
  !$omp target teams distribute parallel do
  do i = 1, n
    height(i) = 4 / (1 + ((i - 0.5_real64) / n)**2)
  end do

  !$omp target teams distribute parallel do reduction(+: total) map(tofrom: total)
  do i = 1, size(height)
    total = total + height(i) / n
  end do
  !$omp end target data

  !$omp target map(from: on_host)
  on_host = omp_is_initial_device()
  !$omp end target

  if (.not. abs(total - acos(-1.0_real64)) < 1e-9_real64) error stop 'WRONG'
  print '("pi is ", f11.9, " on the ", a, ": ok")', total, &
    trim(merge('host  ', 'device', on_host))
  deallocate (height)
end program
