subroutine smooth(values, count) bind(c)
  use iso_c_binding
  implicit none
  integer(c_int), value :: count
  real(c_double) :: values(count), old(count)
  integer :: i

  old = values
  !$omp target teams distribute parallel do map(to: old) map(values)
  do i = 2, count - 1
    values(i) = sum(old(i - 1:i + 1)) / 2
  end do
end subroutine
