#include "libgomp-nvptx/fallback.h"

#include "libgomp-nvptx/devices/device.h"
#include "libgomp-nvptx/libgomp.h"
#include "libgomp-nvptx/report.h"
#include "libgomp-nvptx/settings.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>

enum { LONGEST_REASON = 2048 };

static const char *library_of(void *function) {
  Dl_info library;
  return dladdr(function, &library) ? library.dli_fname : "a library";
}

/* A process has one libgomp, the first that it loads. Under Python that may be
   conda's, or one that a wheel brought. */
static void explain_missing_plugin(void) {
  char why[LONGEST_REASON];
  snprintf(why, sizeof why,
           "%s was built without offloading, or counted its devices before "
           "this code was loaded; set LD_PRELOAD to your distribution's "
           "libgomp.so.1 and %s",
           library_of(omp_get_num_devices), library_of(device_for));
  fall_back_to_host(why);
}

/* The first number after the devices' means the host. A device clause may well
   intend that, but a default device or an MPI rank hardly does. */
static void explain_number(int device, bool is_default) {
  static atomic_flag said = ATOMIC_FLAG_INIT;
  int count = chosen_device_count();
  bool is_host = device == omp_get_num_devices();
  bool is_per_rank = settings()->local_rank >= 0;
  if (is_host &&
      ((!is_default && !is_per_rank) || atomic_flag_test_and_set(&said)))
    return;
  char why[LONGEST_REASON];
  snprintf(why, sizeof why, "%s is %d, and %sthe last device is %d",
           is_default ? "the default device" : "a device clause", device,
           is_per_rank ? "under HEDDLE_GPU_PER_RANK " : "", count - 1);
  if (is_host) /* which even MANDATORY allows */
    notice("running target regions on the host: %s", why);
  else
    fall_back_to_host(why);
}

int device_for(const struct construct *construct) {
  int device = construct->device;
  bool is_default = device == GOMP_DEFAULT_DEVICE;
  if (is_default)
    device = omp_get_default_device();
  if (device == GOMP_UNSETTLED_DEVICE)
    device = 0;
  if (device < 0)
    return -1;
  omp_get_num_devices(); /* makes libgomp load its plugins */
  int count = chosen_device_count();
  if (device < count)
    return device;
  if (count < 0 && !offload_is_disabled())
    explain_missing_plugin();
  else if (count > 0 && construct->kind == TARGET)
    explain_number(device, is_default);
  return -1;
}
