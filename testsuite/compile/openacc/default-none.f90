! STAGE: compile
! FLAGS: -fopenacc
module globals
  real :: declared, undeclared
  real, parameter :: table(2) = [1, 2]
  !$acc declare create(declared)
end module

subroutine named(a, b, c, n)
  use globals
  real :: a(n), b(:, :), t
  real, allocatable :: c(:)
  !$acc data copy(a(1:n), c)
  !$acc parallel default(none) present(b) firstprivate(n)
  !$acc loop private(t)
  do i = 1, n
    t = declared + table(i)
    do k = 1, n, 2
      t = t + sum(b(:, k))
    end do
    a(i) = t + c(i)
  end do
  !$acc end parallel
  !$acc end data
end subroutine

subroutine unnamed(a, b, n)
  use globals
  real :: a(n), b(:)
  !$acc kernels default(none) copy(a) ! ERROR: 'b' needs a data clause
  a = b
  !$acc end kernels
  !$acc serial default(none) copy(a) ! ERROR: 'n' needs a data clause
  a(n) = 1
  !$acc end serial
  !$acc serial default(none) copy(a) ! ERROR: 'undeclared' needs a data clause
  a(1) = undeclared
  !$acc end serial
end subroutine
