! The intrinsics that gfortran leaves to its library give the host's results.
! FLAGS: -finline-matmul-limit=0 -ffree-line-length-none
#include "check.inc"
module uses
  implicit none
  type log
    integer :: used
    real(8) :: values(3000)
  end type
contains
  subroutine keep(l, values)
    !$omp declare target
    type(log), intent(inout) :: l
    real(8), intent(in) :: values(..)
    select rank (values)
    rank (1)
      l%values(l%used + 1:l%used + size(values)) = values
    rank (2)
      l%values(l%used + 1:l%used + size(values)) = pack(values, .true.)
    rank (3)
      l%values(l%used + 1:l%used + size(values)) = reshape(values, [size(values)])
    end select
    l%used = l%used + size(values) + rank(values)
    l%values(l%used - rank(values) + 1:l%used) = shape(values)
  end subroutine

#define KEEP(values) call keep(l, real(values, 8))
#define FLAGS(values) KEEP(merge(1, 0, values))

  subroutine reduce(l, a, n, mask, d, flag)
    !$omp declare target
    type(log), intent(inout) :: l
    real(8), intent(in) :: a(:, :, :)
    integer, intent(in) :: n(:, :, :), d
    logical, intent(in) :: mask(:, :, :), flag
    KEEP(sum(a, d))
    KEEP(sum(n, d, mask))
    KEEP(product(a, d, flag))
    KEEP(aimag(product(cmplx(a, n), d, mask)))
    KEEP(maxval(a, d, mask))
    KEEP(minval(n, d, flag))
    KEEP(maxloc(a))
    KEEP(minloc(n, mask))
    KEEP(minloc(n, back=flag))
    KEEP(minloc(a, d, kind=8, back=.true.))
    KEEP(maxloc(n, d, mask, back=flag))
    KEEP(findloc(abs(n), 2, back=flag))
    KEEP(findloc(a(:, :, 2), 0.5d0, min(d, 2), mask(:, :, 2)))
    KEEP(count(mask, d))
    FLAGS(all(mask, d))
    FLAGS(any(mask, d))
    FLAGS(parity(mask, d))
    KEEP(iall(n, d) + 3*iany(n, d, mask) + 9*iparity(n, d))
    KEEP(norm2(a, d))
  end subroutine

  subroutine rearrange(l, a, n, mask, d)
    !$omp declare target
    type(log), intent(inout) :: l
    real(8), intent(in) :: a(:, :)
    integer, intent(in) :: n(:, :), d
    logical, intent(in) :: mask(:, :)
    KEEP(matmul(a, transpose(a)))
    KEEP(matmul(n(:, 1), n))
    KEEP(matmul(cmplx(a, n, 8), cmplx(1, a(1, :), 8)))
    FLAGS(matmul(transpose(mask), mask))
    KEEP(reshape(a, [d, 3, 4], pad=[7d0, 8d0], order=[2, 3, 1]))
    KEEP(spread(n, d, 2))
    KEEP(spread(a(1, 1), 1, d))
    KEEP(cshift(a, -5, min(d, 2)))
    KEEP(cshift(a, n(1, :)))
    KEEP(eoshift(n, d - 2))
    KEEP(eoshift(a, n(:, 1), 9d0, 2))
    KEEP(eoshift(a, 1, a(2, :)))
    KEEP(eoshift(a, n(1, :), a(2, :)))
    KEEP(pack(a, mask))
    KEEP(pack(n(:, 1), mask(:, 1), [n(1, :), n(2, :)]))
    KEEP(unpack(pack(a, mask), mask, -a))
    KEEP(unpack(pack(n, mask), mask, d))
  end subroutine

  subroutine double_all(items, count)
    !$omp declare target
    integer :: count, items(count)
    items = 2*items
  end subroutine

  subroutine scalars(l, x, n)
    !$omp declare target
    type(log), intent(inout) :: l
    real(8), intent(in) :: x
    integer, intent(in) :: n
    integer, target :: items(6)
    integer, pointer :: some(:)
    real(8) :: values(8)
    items = [1, 2, 3, 4, 5, n]
    some => items(::2)
    call double_all(some, 3)
    KEEP(items)
    FLAGS([associated(some, items(::2)) .and. .not. associated(some, items(:3))])
    values = [real(8) :: 3**n, (-1_8)**(-n), x**int(-n, 8), real(x)**n, cmplx(x, 1, 8)**(-n), ishftc(n + 40, -n, 7), erfc_scaled(x), erfc_scaled(30*abs(x))]
    KEEP(values)
  end subroutine

  subroutine strings(l, a, b, back)
    !$omp declare target
    type(log), intent(inout) :: l
    character(*), intent(in) :: a, b
    logical, intent(in) :: back
    character(40) :: text
    character(len(a)) :: words(3)
    integer :: i, found(7)
    words = [a, adjustl(a), adjustr(a)]
    words = eoshift(cshift(words, 1), 1)
    text = trim(a)//'|'//max(a, b)//words(1)//words(2)//words(3)//'|'
    KEEP([(ichar(text(i:i)), i=1, len(text))])
    found = [index(a, trim(b), back), scan(a, b, back), verify(a, b, back), len_trim(a), merge(1, 0, a < b), merge(1, 0, a == b), 0]
    select case (a)
    case (:'a')
      found(7) = 1
    case ('abab')
      found(7) = 2
    case ('x':'z')
      found(7) = 3
    case default
      found(7) = 4
    end select
    KEEP(found)
  end subroutine

  ! The host's library gets these wrong, so they have known values.
  subroutine check_corners(n, d)
    !$omp declare target
    integer, intent(in) :: n(:, :), d
    DEVICE_CHECK(all(sum(n(:d - 1, :), d, n(:d - 1, :) > 0) == [0, 0]))
    DEVICE_CHECK(all(maxval(real(n(:d - 1, :)), d) == -huge(1.0)))
    DEVICE_CHECK(all(maxloc(n(:d - 1, :)) == [0, 0]))
    DEVICE_CHECK(all(findloc(n(::2, :), 5, back=.true.) == [1, 2]))
    DEVICE_CHECK(all(minloc(n, n > 1, back=.true.) == [2, 2]))
  end subroutine

  subroutine fill(l, seed)
    !$omp declare target
    type(log), intent(out) :: l
    integer, intent(in) :: seed
    character(6) :: words(5)
    integer :: n(6, 4, 2), i, d
    real(8) :: a(6, 4, 2)
    logical :: mask(6, 4, 2)
    words = ['abab  ', '  ab  ', 'y     ', '      ', 'cab   ']
    n = reshape([(mod(i*i*seed + i, 7) - 3, i=1, 48)], shape(n))
    a = n/2d0
    mask = mod(n + seed, 3) /= 0
    d = mod(seed, 3) + 1
    l%used = 0
    call reduce(l, a(5:1:-2, :, :), n(:3, :, :), mask(::2, :, :), d, mod(seed, 2) == 0)
    call reduce(l, a(:d, :, :), n(:d, :, :), mask(:d, :, :), 1, .true.)
    call rearrange(l, a(::2, :, 1), n(:3, :, 2), mask(4:, :, 1), d)
    call scalars(l, seed/4d0 - 1.1d0, d)
    call strings(l, words(mod(seed, 5) + 1), words(d) (:3), seed > 6)
  end subroutine
end module

program main
  use uses
  use omp_lib
  implicit none
  integer, parameter :: cases = 12
  type(log) :: device(cases), host
  integer :: seed, i
  !$omp target teams distribute parallel do map(from: device)
  do seed = 1, cases
    CHECK_ON_DEVICE()
    call fill(device(seed), seed)
    call check_corners(reshape([5, 2, 1, 5, 2, 0], [3, 2]), 1)
  end do
  do seed = 1, cases
    call fill(host, seed)
    CHECK(device(seed)%used == host%used)
    do i = 1, host%used
      if (abs(device(seed)%values(i) - host%values(i)) <= 1d-6*(1 + abs(host%values(i)))) cycle
      print *, 'seed', seed, 'value', i, 'is', device(seed)%values(i), 'not', host%values(i)
      error stop
    end do
  end do
end program
