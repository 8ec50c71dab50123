/* The part of GCC's command line that concerns Heddle. */
#ifndef HEDDLE_DRIVER_OPTIONS_H
#define HEDDLE_DRIVER_OPTIONS_H

#include "driver/words.h"
#include "image.h"

/* Carries options.ours from the wrapper to the link step. */
#define OPTIONS_VARIABLE "HEDDLE_LINK_OPTIONS"

enum { TARGET_NVPTX = 1, TARGET_EMULATOR = 2 };

enum { LAST_ARCHITECTURE = 999 };

struct architectures {
  bool has[LAST_ARCHITECTURE + 1]; /* [90] for sm_90 */
};

/* The lowest of SET that is above NUMBER, or 0. */
unsigned next_architecture(const struct architectures *set, unsigned number);

/* How an object stores what it was compiled for. */
#define ARCHITECTURE_FLAG "-march=sm_"
#define CHECK_FLAG "-fheddle-check"
#define TUNING_FLAG "-fheddle-tuning="
#define EMULATOR_FLAG "-foffload=emulator"

struct options {
  unsigned targets;
  bool names_targets;
  struct architectures architectures;
  bool openmp, openacc, stdpar, shared, is_static, save_temps, verbose;
  const char *tuning_file;  /* or null */
  struct list device_flags; /* for the plugin and heddle-lower, normalised */
  struct list ignored;      /* device options that Heddle cannot honour */
  struct list ours;         /* the arguments that gave all of the above */
  struct list for_gcc;      /* the arguments that GCC should see */
};

/* Fails, with the valid choices, on a bad value. */
struct options parse_options(struct list arguments);

#endif
