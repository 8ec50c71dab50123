/* What the run-time library tells "heddle profile" and "heddle tune": a file of
   events, to which every process of the program appends. */
#ifndef HEDDLE_EVENTS_H
#define HEDDLE_EVENTS_H

#include "image.h"

#define HEDDLE_PROFILE_VARIABLE "HEDDLE_PROFILE_EVENTS" /* names the file */
#define HEDDLE_PROFILE_VERSION 2
#define HEDDLE_THOROUGH_TUNING "thorough" /* for HEDDLE_TUNE */

enum heddle_event_kind {
  HEDDLE_EVENT_TO_DEVICE,
  HEDDLE_EVENT_TO_HOST,
  HEDDLE_EVENT_KERNEL,
  HEDDLE_EVENT_TRY,   /* of a candidate, against the best so far */
  HEDDLE_EVENT_CHOICE /* at exit: the best, against the policy's own */
};

struct heddle_tuning_event {
  uint64_t checksum, size_class;
  float time, against; /* in nanoseconds */
  struct heddle_candidate candidate;
  uint16_t is_final; /* the candidate is kept; the search is over */
};

/* FILE_BYTES follow it: a name, and NULs up to a multiple of 8. */
struct heddle_event {
  uint32_t version, file_bytes;
  uint32_t kind;
  uint32_t process, thread;
  /* A region's line in its source file. If 0, the file is an executable or a
     library, and has the program's call at CODE_ADDRESS. */
  uint32_t line;
  uint64_t code_address;
  uint64_t start, duration; /* in nanoseconds */
  char device[16];
  union {
    struct {
      uint64_t host_address, bytes;
    } copy;
    struct {
      char scheme[16];
      uint32_t grid[3], block[3];
      uint32_t registers; /* 0 on the emulator */
      uint32_t constants; /* under -fheddle-jit */
    } kernel;
    struct heddle_tuning_event tuning;
  };
};

#endif
