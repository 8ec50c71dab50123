! Loops of 'kernels' whose dependences are easy to miss.
! FLAGS: -fheddle-check
! DEVICE: emulator
! LEVELS: -O2
#include "check.inc"
program dependences
  implicit none
  integer, parameter :: n = 40
  type field
    real(8), allocatable :: u(:)
  end type
  type(field) :: f
  real(8) :: a(n), t(10, 30), s
  real(8), allocatable :: c(:)
  integer :: i, j

  a = 1
  f%u = a
  associate (b => a(2:), g => f)
    associate (u => g%u)
      !$acc kernels
      do i = 1, n - 1
        b(i) = a(i) + 1
      end do
      do i = 2, n
        u(i) = f%u(i - 1) + 1
      end do
      !$acc end kernels
    end associate
  end associate
  CHECK(a(n) == n .and. f%u(n) == n)

  t = 1
  !$acc kernels
  do i = 1, 20
    do j = 1, 10
      t(j, i + j) = t(j, i) + 1
    end do
  end do
  !$acc end kernels
  CHECK(sum(t) == 989)

  t = 1
  !$acc kernels
  do i = 2, 30
    do j = 1, 9
      t(j, i) = t(10 - j, i - 1) + 1
    end do
  end do
  !$acc end kernels
  CHECK(sum(t) == 4215)

  ! Flattened, the end of the column before looks like the start of this one.
  t = 1
  !$acc kernels
  do i = 2, 30
    s = 0
    do j = -1, 0
      s = s + t(j + 10, i - 1) / 2
    end do
    do j = 1, 10
      t(j, i) = s + 1
    end do
  end do
  !$acc end kernels
  CHECK(t(10, 30) == 30)

  c = a
  !$acc kernels
  c = c(n:1:-1)
  !$acc end kernels
  CHECK(c(1) == n .and. c(n) == 1)

  ! The library allocates this result.
  !$acc kernels
  c = cshift(a, 1)
  !$acc end kernels
  CHECK(c(1) == 2 .and. c(n) == 1)
  !$omp target
  c = cshift(a, 2)
  !$omp end target
  CHECK(c(1) == 3 .and. c(n) == 2)

  ! The second construct starts before the host has the sum.
  a = 2
  s = 1
  !$acc data copy(a)
  !$acc kernels async(1)
  s = sum(a)
  !$acc end kernels
  !$acc kernels async(1)
  a = a + s
  !$acc end kernels
  !$acc wait
  !$acc end data
  CHECK(all(a == 2 + 2 * n))

  ! Only the device has the value that it starts with.
  !$acc enter data copyin(s)
  s = 0
  call halve_and_fill(a)
  CHECK(all(a == n))

  ! A data construct that has ended says nothing of a new allocation.
  !$acc data copy(c)
  !$acc end data
  deallocate (c)
  allocate (c(n), source=5d0)
  !$acc kernels
  c = c + 1
  !$acc end kernels
  CHECK(all(c == 6))

  call count_up(n)
contains
  subroutine halve_and_fill(x)
    real(8) :: x(:)
    !$acc kernels
    s = s / 2
    x = s
    !$acc end kernels
  end subroutine
end program

subroutine count_up(last)
  integer :: counts(40), last, i
  counts = 1
  !$acc kernels
  do i = 2, last
    counts(i) = following(i - 1)
  end do
  !$acc end kernels
  CHECK(counts(last) == last)
contains
  pure integer function following(k)
    integer, value :: k
    following = counts(k) + 1
  end function
end subroutine
