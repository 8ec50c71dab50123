/* A device function may hold target constructs for the host's sake. They are
   an error only if the device gets to one. */
#include "runtime/openmp/openmp.h"
#include "runtime/stop.h"

static _Noreturn void refuse(void) {
  heddle_fail("a target construct was reached inside a target region, and a "
              "device cannot offload");
}

#define MAPS                                                                   \
  UNUSED size_t count, UNUSED void *addresses, UNUSED void *sizes,             \
      UNUSED void *kinds
#define ORDER UNUSED uint32_t flags, UNUSED void *depend

void GOMP_target_ext(UNUSED int32_t device, UNUSED void *region, MAPS, ORDER,
                     UNUSED void *arguments) {
  refuse();
}

void GOMP_target_data_ext(UNUSED int32_t device, MAPS) { refuse(); }
void GOMP_target_end_data(void) { refuse(); }
void GOMP_target_update_ext(UNUSED int32_t device, MAPS, ORDER) { refuse(); }
void GOMP_target_enter_exit_data(UNUSED int32_t device, MAPS, ORDER) {
  refuse();
}
