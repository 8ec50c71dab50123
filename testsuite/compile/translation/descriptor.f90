! A store to an array leaves its descriptor alone, and the IR says so.
! STAGE: compile
! IR: load ptr, {{.*}} !tbaa
! IR: load i64, {{.*}} !tbaa
! IR: store double {{.*}} !tbaa
subroutine clear_first(x)
  !$omp declare target
  real(8), allocatable :: x(:)
  x(1) = 0
end subroutine
