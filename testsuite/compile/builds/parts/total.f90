integer(c_int) function fortran_thrice(value) bind(c)
  use iso_c_binding
  integer(c_int), value :: value
  !$omp declare target
  fortran_thrice = 3 * value
end function

integer(c_int) function fortran_sum(count) bind(c)
  use iso_c_binding
  use omp_lib
  integer(c_int), value :: count
  integer :: i, total

  total = 0
  !$omp target teams distribute parallel do reduction(+: total)
  do i = 1, count
    if (.not. omp_is_initial_device()) total = total + i
  end do
  fortran_sum = total
end function
