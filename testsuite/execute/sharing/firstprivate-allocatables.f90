! The region gets copies of the data too, apart from any that are mapped.
#include "check.inc"
program firstprivate_allocatables
  use omp_lib
  implicit none
  real(8), allocatable :: weights(:, :), unset(:), empty(:)
  integer, allocatable :: scale
  real(8) :: total
  integer :: i

  allocate (weights(-1:2, 3), empty(0))
  weights = reshape([(real(i, 8), i=1, 12)], [4, 3])
  scale = 5

  !$omp target enter data map(to: weights)
  weights(2, 3) = 100
  !$omp target firstprivate(weights, unset, empty, scale) map(from: total)
  CHECK_ON_DEVICE()
  DEVICE_CHECK(.not. allocated(unset) .and. allocated(empty))
  DEVICE_CHECK(lbound(weights, 1) == -1 .and. weights(2, 3) == 100)
  total = sum(weights)*scale
  weights = 0
  scale = 0
  !$omp end target
  CHECK(total == 830 .and. scale == 5 .and. weights(0, 1) == 2)
  !$omp target exit data map(from: weights)
  CHECK(weights(2, 3) == 12)

  ! This clause reaches the plugin as firstprivate too.
  empty = [3d0]
  !$omp target data map(weights) use_device_addr(weights)
  !$omp target firstprivate(empty) &
  !$omp& HAS_DEVICE_ADDR (Weights)
  weights(2, 3) = empty(1)
  !$omp end target
  !$omp end target data
  CHECK(weights(2, 3) == 3)

  call as_arguments(weights, scale)
contains
  subroutine as_arguments(table, factor)
    real(8), allocatable :: table(:, :)
    integer, allocatable :: factor
    real(8) :: total
    integer :: i

    total = 0
    !$omp target teams distribute parallel do reduction(+: total) &
    !$omp firstprivate(table, factor) num_teams(2) thread_limit(4)
    do i = 1, 3
      table(0, i) = table(0, i)*factor
      total = total + table(0, i)
    end do
    CHECK(total == 90 .and. table(0, 1) == 2)

    !$omp parallel num_threads(2) private(total)
    !$omp target firstprivate(table) map(from: total)
    total = table(1, 1)
    !$omp end target
    CHECK(total == 3)
    !$omp end parallel
  end subroutine
end program
