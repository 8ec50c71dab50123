! A nest of teams gets a version for arrays without gaps, as a flat loop does.
! FLAGS: -shared -fPIC -fopt-info-omp
subroutine rows(start, column, x, y)
  integer, intent(in) :: start(:), column(:)
  real, intent(in) :: x(:)
  real, intent(out) :: y(:)
  real :: total
  integer :: i, k
  !$omp target teams distribute private(total) ! REMARK: if its sizes and strides allow
  do i = 1, size(y)
    total = 0
    !$omp parallel do reduction(+:total)
    do k = start(i), start(i + 1) - 1
      total = total + x(column(k))
    end do
    y(i) = total
  end do
end subroutine
