! Assertions for tests in Fortran, which are all preprocessed. CHECK and
! CHECK_NEAR are for the host. DEVICE_CHECK and CHECK_ON_DEVICE, which needs
! omp_lib, also work inside a target region.
#define CHECK(c) if (.not. (c)) then; print '(a,":",i0,": check failed")', __FILE__, __LINE__; error stop 1; end if
#define CHECK_NEAR(got, want, tolerance) CHECK(abs((got) - (want)) <= (tolerance) * (1 + abs(want)))
#define DEVICE_CHECK(c) if (.not. (c)) error stop 'device check failed'
#define CHECK_ON_DEVICE() if (omp_is_initial_device()) error stop 'ran on the host'
