/* The environment variables that the run-time library reads. */
#ifndef HEDDLE_SETTINGS_H
#define HEDDLE_SETTINGS_H

#include <stdbool.h>
#include <stddef.h>

enum { MOST_DEVICES = 64 };

enum device_choice { CHOOSE_ANY, CHOOSE_GPU, CHOOSE_EMULATOR };

enum tuning_mode {
  TUNE_ON_GPUS,
  TUNE_NEVER,
  TUNE_ANYWHERE,
  TUNE_AT_RANDOM,
  TUNE_THOROUGHLY /* for "heddle tune", which lets results change */
};

enum openacc_type { OPENACC_ANY, OPENACC_HOST, OPENACC_NVIDIA };

struct settings {
  enum tuning_mode tuning;
  enum device_choice device;
  bool offload_is_mandatory;
  bool trace;
  bool ignores_nowait;
  bool always_waits;
  bool allows_stale_reads;
  bool shares_registered_memory;
  int emulated_devices;
  int local_rank;   /* -1 unless each is to have a device of its own */
  int jit_launches; /* that make a kernel hot; 0 for never */
  int emulator_seed;
  int spin_seconds; /* -1 if unset */
  enum openacc_type openacc_type;
  int openacc_number; /* -1 if unset */
  size_t heap_bytes;
  const char *events_path; /* null unless "heddle profile" runs the program */
};

/* A bad value ends the program. */
const struct settings *settings(void);

/* OpenMP's control variables. Each is 0 if unset. */
struct device_settings {
  size_t stack_bytes;
  int teams, teams_thread_limit, thread_limit, threads;
};

struct device_settings settings_for(int device);

bool offload_is_disabled(void);

#endif
