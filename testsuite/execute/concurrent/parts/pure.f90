module pure_procedures
  implicit none
contains
  elemental real(8) function cube(x)
    real(8), intent(in) :: x
    cube = x**3
  end function

  pure &
    subroutine fill(row, first)
    real(8), intent(out) :: row(:)
    real(8), intent(in) :: first
    integer :: i
    do concurrent (i = 1:size(row))
      row(i) = first + i
    end do
  end subroutine

  pure subroutine halve(x, half)
    real(8), intent(in) :: x
    real(8), intent(out) :: half
    half = x / 2
  end subroutine
end module
