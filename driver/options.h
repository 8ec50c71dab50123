/* The part of GCC's command line that concerns Heddle. */
#ifndef HEDDLE_DRIVER_OPTIONS_H
#define HEDDLE_DRIVER_OPTIONS_H

#include "words.h"

/* Carries options.ours from the wrapper to the link step. */
#define OPTIONS_VARIABLE "HEDDLE_LINK_OPTIONS"

enum { TARGET_NVPTX = 1, TARGET_EMULATOR = 2 };

/* PTX for this runs on every later GPU too. */
enum { OLDEST_ARCHITECTURE = 75 };

struct options {
  unsigned targets;
  unsigned architecture; /* 90 for sm_90; 0 if none was named */
  bool openmp, shared, is_static, save_temps, verbose;
  struct list device_flags; /* for the plugin and heddle-lower, normalised */
  struct list ignored;      /* device options that Heddle cannot honour */
  struct list ours;         /* the arguments that gave all of the above */
  struct list for_gcc;      /* the arguments that GCC should see */
};

/* Fails, with the valid choices, on a bad value. */
struct options parse_options(struct list arguments);

#endif
