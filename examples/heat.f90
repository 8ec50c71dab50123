! Heat along a rod, with do concurrent. A directive keeps the arrays on the device.
!   heddle-gfortran -O2 -fopenacc -stdpar=gpu heat.f90 -o heat
! FLAGS: -fopenacc -stdpar=gpu
program heat
  use, intrinsic :: iso_fortran_env, only: real64
  use openacc, only: acc_device_host, acc_get_device_type
  implicit none
  integer, parameter :: n = 1000, steps = 50
  real(real64), parameter :: pi = acos(-1.0_real64), rate = 0.25_real64
  real(real64) :: u(0:n), flux(n), energy, decay
  integer :: i, step

  !$acc data create(u, flux)
  do concurrent (i = 0:n)
    u(i) = sin(20 * pi * i / n)
  end do
  do step = 1, steps
    do concurrent (i = 1:n)
      flux(i) = rate * (u(i) - u(i - 1))
    end do
    do concurrent (i = 1:n - 1)
      u(i) = u(i) + flux(i + 1) - flux(i)
    end do
  end do
  energy = 0
  do concurrent (i = 1:n)
    energy = energy + 2 * u(i)**2 / n
  end do
  !$acc end data

  decay = 1 - 4 * rate * sin(10 * pi / n)**2
  if (.not. abs(energy - decay**(2 * steps)) < 1e-9_real64) error stop 'WRONG'
  print '("the energy is ", f8.6, " on the ", a, ": ok")', energy, &
    trim(merge('host  ', 'device', acc_get_device_type() == acc_device_host))
end program
