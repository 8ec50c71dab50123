/* The one routine of OpenACC's that device code may call. */
#include <stdint.h>

enum { NOT_HOST = 4, NVIDIA = 5 }; /* acc_device_t */

int32_t acc_on_device(int32_t type) {
  return type == NOT_HOST || type == NVIDIA;
}

int32_t acc_on_device_h_(const int32_t *type) { return acc_on_device(*type); }
