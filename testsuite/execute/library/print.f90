! Each statement's records come out whole, however long they are.
! OUTPUT: ^ n = +3   1\.50000000     T$
! OUTPUT: ^ +1( +[0-9]+){198} +200$
! OUTPUT: ^row  1  2$
! OUTPUT: ^  3  4$
! OUTPUT: ^  5$
! OUTPUT: ^joined up$
! OUTPUT: ^ begin( +[0-9]+){40} end$
! OUTPUT-NOT: begin.*begin
#include "check.inc"
program main
  use omp_lib
  implicit none
  integer :: i, items(200)
  items = [(i, i=1, 200)]
  !$omp target
  CHECK_ON_DEVICE()
  print *, 'n =', items(3), 1.5, .true.
  write (*, *) items
  write (6, '("row", (2i3))') items(1:5)
  write (*, '(a)', advance='no') 'joined '
  print '(a)', 'up'
  !$omp end target
  !$omp target teams distribute parallel do
  do i = 1, 100
    print *, 'begin', items(i:i + 39), 'end'
  end do
end program
