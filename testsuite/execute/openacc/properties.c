// What a program can ask about its device.
// LEVELS: -O2
// OUTPUT[gpu]: ^Nvidia, NVIDIA .*, CUDA Driver [0-9]+\.[0-9]+$
// OUTPUT[emulator]: ^Heddle, emulator, emulator$
// TRACE: none
#include "check.h"

#include <openacc.h>

static const char *text_of(acc_device_property_t property) {
  return acc_get_property_string(0, acc_device_nvidia, property);
}

int main(void) {
  printf("%s, %s, %s\n", text_of(acc_property_vendor),
         text_of(acc_property_name), text_of(acc_property_driver));
  size_t all = acc_get_property(0, acc_device_nvidia, acc_property_memory);
  size_t unused =
      acc_get_property(0, acc_device_nvidia, acc_property_free_memory);
  CHECK(unused > 0 && unused <= all);
}
