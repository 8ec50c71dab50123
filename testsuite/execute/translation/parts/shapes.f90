module shapes
  implicit none
  real(8), parameter :: weights(4) = [0.5d0, 0.25d0, 0.125d0, 2d0]
  integer :: calls = 3
  !$omp declare target(calls)

  type :: box
    real(8) :: sides(3) = [1d0, 2d0, 3d0]
    logical :: open = .true.
  contains
    procedure :: volume
  end type
contains
  real(8) function volume(self)
    !$omp declare target
    class(box), intent(in) :: self
    calls = calls + 1
    volume = product(self%sides)
  end function
end module
