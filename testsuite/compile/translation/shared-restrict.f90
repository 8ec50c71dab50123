! Threads share a dummy argument across a barrier, so it is noalias only in a
! procedure that cannot synchronise.
! STAGE: compile
! IR-DAG: define void @alone_(ptr noalias %
! IR-DAG: define void @together_(ptr %
subroutine alone(x)
  !$omp declare target
  real :: x(2)
  x(1) = sqrt(x(2))
end subroutine

subroutine together(x)
  !$omp declare target
  real :: x(2)
  x(1) = x(2)
  !$omp barrier
  x(2) = x(1)
end subroutine
