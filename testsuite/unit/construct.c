/* A copy of a construct does not lead back into its caller's frame. */
#include "libgomp-nvptx/construct.h"
#include "libgomp-nvptx/libgomp.h"
#include "testsuite/unit/parts/suite.h"

#include <stdlib.h>

/* What gfortran 13 makes of a firstprivate descriptor. libgomp follows the last
   entry, and stores the device's address of the data in what it finds. */
START_TEST(an_attachment_follows_its_descriptors_entry) {
  float data[4] = {0};
  void *descriptor[8] = {data};
  void *addresses[3] = {descriptor, data, &addresses[0]};
  struct construct construct = {
      .kind = TARGET,
      .maps = {
          3, addresses, (size_t[]){sizeof descriptor, sizeof data, 0},
          (unsigned short[]){MAP_FIRSTPRIVATE, MAP_FIRSTPRIVATE, MAP_ATTACH}}};

  struct construct *kept = keep_construct(&construct);
  ck_assert_ptr_eq(kept->maps.host_addresses[2], kept->maps.host_addresses);
  struct maps copy = aligned_copy(&kept->maps);
  ck_assert_ptr_eq(copy.host_addresses[2], copy.host_addresses);
  ck_assert_ptr_ne(copy.host_addresses[0], descriptor);
  free(copy.host_addresses);
  free(kept);
}
END_TEST

int main(void) {
  return RUN_TESTS("construct", an_attachment_follows_its_descriptors_entry);
}
