! A seven-point stencil, spelt in OpenMP, in OpenACC and as do concurrent. Each
! line of output is "fortran SPELLING MILLISECONDS ok|WRONG".
#define POINT b(i, j, k) = a(i, j, k) + w * (a(i - 1, j, k) + a(i + 1, j, k) + \
  a(i, j - 1, k) + a(i, j + 1, k) + a(i, j, k - 1) + a(i, j, k + 1))
#define ARGUMENTS(name) subroutine name(a, b, n); integer :: n, i, j, k; \
  real(8) :: a(0:n + 1, 0:n + 1, 0:n + 1), b(n, n, n)
module stencils
  implicit none
  real(8), parameter :: w = 0.125d0
contains
  ARGUMENTS(omp_collapsed)
    !$omp target teams distribute parallel do collapse(3)
    do k = 1, n
      do j = 1, n
        do i = 1, n
          POINT
        end do
      end do
    end do
  end subroutine

  ARGUMENTS(acc_collapsed)
    !$acc parallel loop collapse(3) default(present)
    do k = 1, n
      do j = 1, n
        do i = 1, n
          POINT
        end do
      end do
    end do
  end subroutine

  ARGUMENTS(acc_levels)
    !$acc parallel loop gang
    do k = 1, n
      !$acc loop worker
      do j = 1, n
        !$acc loop vector
        do i = 1, n
          POINT
        end do
      end do
    end do
  end subroutine

  ARGUMENTS(acc_kernels)
    !$acc kernels
    do k = 1, n
      do j = 1, n
        do i = 1, n
          POINT
        end do
      end do
    end do
    !$acc end kernels
  end subroutine

  ARGUMENTS(acc_array)
    !$acc kernels
    b = a(1:n, 1:n, 1:n) + w * (a(:n - 1, 1:n, 1:n) + a(2:, 1:n, 1:n) + &
      a(1:n, :n - 1, 1:n) + a(1:n, 2:, 1:n) + a(1:n, 1:n, :n - 1) + a(1:n, 1:n, 2:))
    !$acc end kernels
  end subroutine

  ARGUMENTS(concurrent_kji)
    do concurrent (k = 1:n, j = 1:n, i = 1:n)
      POINT
    end do
  end subroutine

  ARGUMENTS(concurrent_ijk)
    do concurrent (i = 1:n, j = 1:n, k = 1:n)
      POINT
    end do
  end subroutine

  ARGUMENTS(concurrent_nested)
    do concurrent (k = 1:n, j = 1:n)
      do concurrent (i = 1:n)
        POINT
      end do
    end do
  end subroutine
end module

program spellings
  use stencils
  implicit none
  real(8), allocatable :: a(:, :, :), b(:, :, :), want(:, :, :)
  integer :: n, i, j, k

  n = merge(19, 400, command_argument_count() > 0)
  allocate (a(0:n + 1, 0:n + 1, 0:n + 1), b(n, n, n))
  call random_number(a)
  forall (i = 1:n, j = 1:n, k = 1:n) POINT
  want = b
  !$acc data copyin(a) create(b)
  call measure('omp_collapsed', omp_collapsed)
  call measure('acc_collapsed', acc_collapsed)
  call measure('acc_levels', acc_levels)
  call measure('acc_kernels', acc_kernels)
  call measure('acc_array', acc_array)
  call measure('concurrent_kji', concurrent_kji)
  call measure('concurrent_ijk', concurrent_ijk)
  call measure('concurrent_nested', concurrent_nested)
  !$acc end data

contains
  subroutine measure(name, spelling)
    character(*), intent(in) :: name
    procedure(omp_collapsed) :: spelling
    integer(8) :: start, finish, rate, least
    integer :: run

    !$acc kernels
    b = -1
    !$acc end kernels
    least = huge(least)
    do run = 1, merge(2, 100, n < 100)
      call system_clock(start, rate)
      call spelling(a, b, n)
      call system_clock(finish)
      least = min(least, finish - start)
    end do
    !$acc update self(b)
    print '("fortran ", a, 1x, f0.4, 1x, a)', name, 1d3 * least / rate, &
      trim(merge('ok   ', 'WRONG', all(abs(b - want) < 1d-12)))
    if (any(.not. abs(b - want) < 1d-12)) error stop
  end subroutine
end program
