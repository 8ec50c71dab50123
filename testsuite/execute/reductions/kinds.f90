! Scalars, each kind of array, allocatables and derived types.
#include "check.inc"
program kinds
  implicit none
  integer :: counts(8), total
  real(8), allocatable :: grid(:, :)

  total = 1
  call scalars(total)
  CHECK(total == 5051)
  counts = 1
  call explicit_shape(counts, 4)
  CHECK(all(counts == [26, 26, 26, 26, 1, 1, 1, 1]))
  counts = 1
  call assumed_shape(counts(1::2))
  CHECK(all(counts == [26, 1, 26, 1, 26, 1, 26, 1]))
  allocate (grid(0:1, -2:2), source=1d0)
  call allocatable_argument(grid)
  CHECK(all(grid == 11))
  call local_arrays(5)
  call derived()
contains
  subroutine scalars(total)
    integer, intent(inout) :: total
    logical :: every, some, odd
    logical(1) :: even
    complex :: z
    real, allocatable :: top
    integer :: i
    every = .true.
    some = .false.
    odd = .false.
    even = .true.
    z = (1, 1)
    top = -1
    !$omp target teams distribute parallel do simd reduction(+: total, z) &
    !$omp reduction(.and.: every) reduction(.or.: some) reduction(max: top) &
    !$omp reduction(.neqv.: odd) reduction(.eqv.: even) num_teams(2)
    do i = 1, 100
      total = total + i
      z = z + cmplx(1, -1)
      every = every .and. i < 100
      some = some .or. i == 50
      odd = odd .neqv. i <= 3
      even = even .eqv. i > 3
      top = max(top, real(i))
    end do
    CHECK(z == (101, -99) .and. top == 100)
    CHECK(some .and. odd .and. .not. (every .or. even))
  end subroutine

  subroutine explicit_shape(bins, n)
    integer, intent(in) :: n
    integer, intent(inout) :: bins(n)
    integer :: i
    !$omp target teams distribute parallel do reduction(+: bins) num_teams(2)
    do i = 1, 100
      bins(mod(i, n) + 1) = bins(mod(i, n) + 1) + 1
    end do
  end subroutine

  subroutine assumed_shape(bins)
    integer, intent(inout) :: bins(:)
    integer :: i
    !$omp target teams distribute parallel do reduction(+: bins) num_teams(2)
    do i = 1, 100
      bins(mod(i, 4) + 1) = bins(mod(i, 4) + 1) + 1
    end do
  end subroutine

  subroutine allocatable_argument(grid)
    real(8), allocatable, intent(inout) :: grid(:, :)
    integer :: i
    !$omp target teams distribute parallel do reduction(+: grid) num_teams(2)
    do i = 1, 100
      grid(mod(i, 2), mod(i, 5) - 2) = grid(mod(i, 2), mod(i, 5) - 2) + 1
    end do
  end subroutine

  subroutine local_arrays(n)
    integer, intent(in) :: n
    integer :: fixed(2, 3), automatic(n), i
    logical, allocatable :: seen(:)
    fixed = 1000
    automatic = 0
    allocate (seen(7), source=.false.)
    !$omp target parallel do reduction(min: fixed) reduction(ior: automatic) &
    !$omp reduction(.or.: seen)
    do i = 1, 20
      fixed = min(fixed, 100 - i)
      automatic(n) = ibset(automatic(n), i)
      seen(mod(i, 6) + 1) = .true.
    end do
    CHECK(all(fixed == 80) .and. count(seen) == 6)
    CHECK(all(automatic(:n - 1) == 0) .and. automatic(n) == 2**21 - 2)
  end subroutine

  subroutine derived()
    type :: span
      integer :: low = huge(0), high = -huge(0)
    end type
    !$omp declare reduction(cover : span : omp_out = &
    !$omp   span(min(omp_out%low, omp_in%low), max(omp_out%high, omp_in%high))) &
    !$omp initializer(omp_priv = span(huge(0), -huge(0)))
    !$omp declare reduction(larger : integer : omp_out = max(omp_out, omp_in))
    type(span) :: whole
    integer :: halves(0:1), i
    halves = 0
    !$omp target teams distribute parallel do reduction(cover: whole) &
    !$omp reduction(larger: halves)
    do i = 1, 100
      whole = span(min(whole%low, i), max(whole%high, i))
      halves(mod(i, 2)) = max(halves(mod(i, 2)), i)
    end do
    CHECK(whole%low == 1 .and. whole%high == 100)
    CHECK(all(halves == [100, 99]))
  end subroutine
end program
