/* libgomp makes one block for each launch: the slots, then the firstprivate
   objects and whatever was not yet mapped. A small block is filled in pinned
   host memory, its shadow. This decides which copies the kernel then needs. */
#ifndef HEDDLE_SHADOW_H
#define HEDDLE_SHADOW_H

#include "image.h"
#include "libgomp-nvptx/memory/maps.h"

#include <stdbool.h>

enum { SHADOW_BYTES = 8192 };

struct shadow {
  char *bytes; /* SHADOW_BYTES; of a large block, its start */
  char *block; /* on the device, or null */
  size_t size; /* the block's */
  /* A pointer to the block may have been stored elsewhere on the device. */
  bool escaped;
};

struct shadow_plan {
  bool upload;        /* the kernel uses the block on the device */
  bool device_writes; /* and may change a mapped object in it */
  bool download;      /* which the host is going to ask for */
  bool redirect;      /* RESULT slots point at the shadow */
  bool has_mappings;  /* which other host threads can find present */
};

bool is_in_block(const struct shadow *shadow, uintptr_t address);
/* Whether BYTES hold a pointer into the block, at any alignment. */
bool mentions_block(const struct shadow *shadow, const void *bytes,
                    size_t size);

/* The whole block is in the shadow, and SLOTS points to its slots there. */
struct shadow_plan plan_shadow(const struct shadow *shadow,
                               const struct heddle_region *region,
                               const struct maps *maps, const uint64_t *slots);
void redirect_results(const struct shadow *shadow,
                      const struct heddle_region *region, uint64_t *slots);

#endif
