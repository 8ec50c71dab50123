! Dummy procedures, procedure pointers and bindings that the host has chosen.
#include "check.inc"
module laws
  use omp_lib
  implicit none
  abstract interface
    real(8) function law(x)
      real(8), intent(in) :: x
    end function
  end interface
  type :: holder
    procedure(law), pointer, nopass :: chosen => null()
  end type
  type :: body
  contains
    procedure :: mass => plain_mass
  end type
  type, extends(body) :: heavy_body
    real(8) :: load = 9
  contains
    procedure :: mass => heavy_mass
  end type
contains
  real(8) function square(x)
    !$omp declare target
    real(8), intent(in) :: x
    CHECK_ON_DEVICE()
    square = x * x
  end function
  real(8) function undeclared(x)
    real(8), intent(in) :: x
    undeclared = x + 10
  end function
  real(8) function plain_mass(self)
    !$omp declare target
    class(body), intent(in) :: self
    plain_mass = 1
  end function
  real(8) function heavy_mass(self)
    !$omp declare target
    class(heavy_body), intent(in) :: self
    heavy_mass = 1 + self%load
  end function

  real(8) function sum_of(f) result(total)
    procedure(law) :: f
    integer :: i
    total = 0
    !$omp target teams distribute parallel do reduction(+: total)
    do i = 1, 3
      total = total + f(real(i, 8))
    end do
  end function
  real(8) function mass_of(thing) result(mass)
    class(body), intent(in) :: thing
    !$omp target map(from: mass) map(to: thing)
    mass = thing%mass()
    !$omp end target
  end function
end module

subroutine apply(step, n)
  external :: step
  integer :: n
  !$omp target map(tofrom: n)
  call step(n)
  !$omp end target
end subroutine

subroutine increment(n)
  !$omp declare target
  integer :: n
  n = n + 1
end subroutine

program procedures
  use laws
  implicit none
  procedure(law), pointer :: pointer
  external :: increment
  type(holder) :: held
  type(heavy_body) :: thing
  real(8) :: y
  integer :: n

  CHECK(sum_of(square) == 14)
  CHECK(sum_of(undeclared) == 36)
  CHECK(sum_of(internal) == -6)
  CHECK(mass_of(thing) == 10)
  n = 1
  call apply(increment, n)
  CHECK(n == 2)

  pointer => square
  held%chosen => undeclared
  !$omp target map(from: y)
  y = pointer(3d0) + held%chosen(1d0)
  !$omp end target
  CHECK(y == 20)
  !$omp target map(to: pointer) map(from: y)
  y = pointer(4d0)
  !$omp end target
  CHECK(y == 16)
contains
  real(8) function internal(x)
    !$omp declare target
    real(8), intent(in) :: x
    internal = -x
  end function
end program
