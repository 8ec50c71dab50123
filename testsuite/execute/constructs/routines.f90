! The Fortran names of the routines, with arguments of both sizes.
#include "check.inc"
program routines
  use omp_lib
  implicit none
  integer :: total, chunk
  integer(8) :: long_chunk
  integer(omp_sched_kind) :: schedule
  integer(omp_lock_kind) :: lock
  integer(omp_nest_lock_kind) :: nest
  character(12) :: text

  total = 0
  !$omp target map(total)
  CHECK_ON_DEVICE()
  call omp_set_num_threads(5_8)
  DEVICE_CHECK(omp_get_max_threads() == 5)
  call omp_set_num_threads(40)
  call omp_set_schedule(omp_sched_static, 7_8)
  call omp_get_schedule(schedule, chunk)
  DEVICE_CHECK(schedule == omp_sched_static .and. chunk == 7)
  call omp_get_schedule(schedule, long_chunk)
  DEVICE_CHECK(long_chunk == 7)
  call omp_set_dynamic(.true.)
  DEVICE_CHECK(omp_get_dynamic())
  call omp_set_dynamic(.false._8)
  DEVICE_CHECK(.not. omp_get_dynamic())
  DEVICE_CHECK(omp_capture_affinity(text, 'level %L') == 7)
  DEVICE_CHECK(text == 'level 0')
  call omp_init_lock(lock)
  call omp_init_nest_lock(nest)
  !$omp parallel
  DEVICE_CHECK(omp_get_team_size(1) == 40)
  DEVICE_CHECK(omp_get_team_size(2_8**40) == -1)
  DEVICE_CHECK(omp_get_ancestor_thread_num(1_8) == omp_get_thread_num())
  call omp_set_lock(lock)
  total = total + 1
  call omp_unset_lock(lock)
  !$omp barrier
  call omp_set_nest_lock(nest)
  DEVICE_CHECK(omp_test_nest_lock(nest) == 2)
  total = total + 100
  call omp_unset_nest_lock(nest)
  call omp_unset_nest_lock(nest)
  !$omp end parallel
  call omp_destroy_lock(lock)
  call omp_destroy_nest_lock(nest)
  !$omp end target
  CHECK(total == 4040)
end program
