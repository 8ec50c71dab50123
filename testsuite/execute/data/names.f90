! Associate names, literal arguments, and private variables of the target
! construct itself.
! LEVELS: -O2
#include "check.inc"
program names
  implicit none
  type :: grid
    integer :: cells
    real :: values(4)
  end type
  type(grid) :: grids(2)
  real :: row(4)
  integer :: i

  grids = grid(4, 0)
  associate (cells => grids(2)%cells, second => grids(2))
    !$omp target teams distribute parallel do
    do i = 1, cells
      second%values(i) = cells * i
    end do
  end associate
  CHECK(all(grids(2)%values == [4, 8, 12, 16]))

  call scale_by([1., 2., 3., 4.], row)
  CHECK(all(row == [2, 4, 6, 8]))
  call within_parallel(row, row, 4, 'hello')
  call private_allocatables()

contains
  subroutine scale_by(factors, products)
    real, intent(in) :: factors(4)
    real, intent(out) :: products(4)
    !$omp target
    products = 2 * factors
    !$omp end target
  end subroutine

  subroutine within_parallel(assumed, explicit, n, word)
    integer, intent(in) :: n
    real :: assumed(:), explicit(n), automatic(n), total
    character(*), intent(in) :: word
    automatic = 1
    !$omp parallel num_threads(2) private(total)
    !$omp target firstprivate(assumed, explicit, automatic, word) map(from: total)
    assumed(1) = 0
    total = sum(assumed) + sum(explicit) + sum(automatic) + index(word, 'l')
    !$omp end target
    CHECK(total == 18 + 20 + 4 + 3)
    !$omp end parallel
  end subroutine

  subroutine private_allocatables()
    integer, allocatable :: work(:), scalar, absent(:)
    allocate (work(2:4), scalar, source=7)
    !$omp target private(work, scalar, absent)
    DEVICE_CHECK(allocated(scalar) .and. .not. allocated(absent))
    DEVICE_CHECK(lbound(work, 1) == 2 .and. size(work) == 3)
    scalar = 1
    work = [1, 2, 3, 4, 5]
    absent = work + scalar
    DEVICE_CHECK(sum(absent) == 20)
    !$omp end target
    CHECK(all(work == 7) .and. scalar == 7)
  end subroutine
end program
