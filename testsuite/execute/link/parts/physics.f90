module physics
  implicit none
  integer :: factor = 3
  !$omp declare target(factor)
contains
  integer function scaled(x)
    !$omp declare target
    integer, intent(in) :: x
    scaled = factor * x
  end function
end module
