! A large array that a callee gets along with the index stays shared. That is
! right for a column of its own, and an error for work space.
! FLAGS: -stdpar=gpu -shared -fPIC
! STATUS: 1
module callees
  implicit none
contains
  pure subroutine own_column(i, n, a)
    integer, intent(in) :: i, n
    real, intent(inout) :: a(n, *)
    integer :: k
    do k = 2, n
      a(k, i) = a(k - 1, i) + i
    end do
  end subroutine

  pure subroutine owned_elements(i, n, owner, a)
    integer, intent(in) :: i, n, owner(n)
    real, intent(inout) :: a(n)
    integer :: k
    do k = 1, n
      if (owner(k) == i) a(k) = a(k) + i
    end do
  end subroutine

  pure subroutine smooth(i, n, work, y)
    integer, intent(in) :: i, n
    real, intent(inout) :: work(n), y(*)
    integer :: k
    do k = 1, n
      work(k) = i * k ! ERROR: uses this array as work space
    end do
    y(i) = sum(work)
  end subroutine

  subroutine right(n, m, owner, a, b)
    integer :: n, m, owner(n), i
    real :: a(n, m), b(n)
    do concurrent (i = 1:m)
      call own_column(i, n, a)
      call owned_elements(i, n, owner, b)
    end do
  end subroutine

  subroutine wrong(n, m, work, y)
    integer :: n, m, i
    real :: work(n), y(m)
    do concurrent (i = 1:m)
      call smooth(i, n, work, y)
    end do
  end subroutine
end module
