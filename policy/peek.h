/* What a region's configure function calls to estimate its sizes. This is
   linked into users' programs. */
#ifndef HEDDLE_POLICY_PEEK_H
#define HEDDLE_POLICY_PEEK_H

#include "policy/menu.h"

/* How much of the host's memory may be read at a slot's address. */
enum extent { EXTENT_NONE, EXTENT_POINTER, EXTENT_SIZE };

struct estimate {
  struct sizes sizes;
  const struct heddle_request *request;
  const uint8_t *extents;
  uint32_t slot_count;
  const char *variable; /* the last that was asked for, which may be read too */
  uint64_t variable_size;
  bool failed; /* since the last note */
};

#endif
