! STAGE: compile
subroutine clear(a)
  real :: a(100)
  !$omp target enter data map(to: a)
  ! WARNING+1: runs on the host.*-stdpar=gpu
  do concurrent (i = 1:100)
    a(i) = 0
  end do
end subroutine
