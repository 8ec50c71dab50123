! Metadirectives for the device, for the host, and about a device.
! GCC: 15
#include "check.inc"
program metadirectives
  use omp_lib
  implicit none
  integer :: seen(8), i, threads
  logical :: on_host

  CHECK(teams_with(.true.) == 4)
  CHECK(teams_with(.false.) == 1)

  threads = 0
  !$omp target map(tofrom: threads)
  !$omp begin metadirective when(device={kind(nohost)}: parallel num_threads(5)) otherwise(single)
  !$omp atomic
  threads = threads + 1
  !$omp end metadirective
  !$omp end target
  CHECK(threads == 5)

  !$omp begin metadirective when(target_device={kind(gpu)}: target map(from: on_host))
  on_host = omp_is_initial_device()
  !$omp end metadirective
  CHECK(.not. on_host)
  CHECK(omp_get_num_devices() > 0 .and. omp_get_initial_device() > 0)
contains
  integer function teams_with(offload)
    logical, intent(in) :: offload
    !$omp target if(offload) map(from: seen)
    !$omp metadirective when(device={arch(nvptx)}: teams distribute num_teams(4)) otherwise(parallel do)
    do i = 1, 8
      seen(i) = omp_get_num_teams()
    end do
    !$omp end target
    teams_with = seen(8)
  end function
end program
