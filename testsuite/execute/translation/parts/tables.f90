! A module with no device code of its own.
module tables
  implicit none
  real(8), parameter :: weights(4) = [0.5d0, 1.5d0, 2.5d0, 3.5d0]
  character(3), parameter :: names(2) = ['one', 'two']
  type :: cell
    integer :: kind = 7
  end type
  type, extends(cell) :: wall
    real :: height = 2
  end type
  type(cell), parameter :: cells(2) = [cell(10), cell(20)]
end module
