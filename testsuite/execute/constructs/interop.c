// An interop object's properties, and its dependences on regions.
// GCC: 15
// SCHEMES: auto
#include "check.h"

#include <string.h>

int main(void) {
  omp_interop_t plain, driver, none;
#pragma omp interop init(target : plain)                                       \
    init(prefer_type("sycl", "cuda_driver"), targetsync : driver)
#pragma omp interop init(targetsync : none) device(omp_initial_device)
  CHECK(none == omp_interop_none);

  omp_interop_rc_t outcome;
  CHECK_EQ(omp_get_interop_int(plain, omp_ipr_fr_id, NULL), omp_ifr_cuda);
  CHECK(!omp_get_interop_ptr(plain, omp_ipr_targetsync, &outcome));
  CHECK_EQ(outcome, omp_irc_no_value);
  CHECK(strcmp(omp_get_interop_str(driver, omp_ipr_fr_name, NULL),
               "cuda_driver") == 0);
  CHECK(omp_get_interop_ptr(driver, omp_ipr_device_context, NULL));
  CHECK(omp_get_interop_ptr(driver, omp_ipr_targetsync, NULL));
  CHECK(!omp_get_interop_ptr(driver, omp_ipr_device_num, &outcome));
  CHECK_EQ(outcome, omp_irc_type_int);
  CHECK_EQ(omp_get_device_from_uid(omp_get_uid_from_device(0)), 0);

  int steps = 0;
#pragma omp target nowait depend(out : steps) map(steps)
  steps += !omp_is_initial_device();
#pragma omp interop use(driver) depend(in : steps)
  CHECK_EQ(steps, 1);
#pragma omp target nowait depend(out : steps) map(steps)
  steps++;
#pragma omp interop destroy(driver) depend(in : steps)
  CHECK_EQ(steps, 2);
#pragma omp interop destroy(plain)
  CHECK(driver == omp_interop_none && plain == omp_interop_none);
}
