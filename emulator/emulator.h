/* The emulated GPU. It runs host code written against port.h, and needs only
   the C library. */
#ifndef HEDDLE_EMULATOR_H
#define HEDDLE_EMULATOR_H

#include "checks.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
  EMULATOR_MULTIPROCESSORS = 3,
  EMULATOR_MOST_SHARED_BYTES = 227 * 1024,
  EMULATOR_RUBBISH = 0xa5 /* every byte of memory that nobody has written */
};

/* What a launch did with a byte. */
enum emulator_use {
  EMULATOR_READ = 1,
  EMULATOR_WRITTEN = 2,
  EMULATOR_READ_LAST = 4 /* and did not write it afterwards */
};

enum { EMULATOR_CHUNK_BYTES = 4096 };

struct emulator_launch {
  void (*kernel)(const void *parameters);
  const void *parameters;
  uint32_t grid[3];
  uint32_t block[3];
  uint32_t shared_bytes;
  uint32_t cooperative;
  uint32_t spin_seconds; /* how long all threads may spin; 0: for ever */
  uint32_t seed;         /* for the order of threads; 0: first in, first out */
  size_t heap_bytes;
  size_t scratch_bytes; /* that the parameters point to */
  /* Optional. After a launch of checked code, it gets the USES of each byte, a
     chunk at most at a time. START is translated. */
  void (*take_uses)(const void *context, const void *start, size_t size,
                    const uint8_t *uses);
  const void *context;
};

struct emulator_fault {
  char text[1024];
  char thread[64];                  /* the one to blame, or "" */
  const struct heddle_place *place; /* where that was, or null */
  /* A second line that has a part in it, or null, and its part. */
  const struct heddle_place *other_place;
  char other_text[512];
};

/* Runs a kernel to its end, or returns false and says what stopped it. Launches
   from several host threads take turns. */
bool emulator_run(const struct emulator_launch *launch,
                  struct emulator_fault *fault);

/* How many blocks run at once; 0 if a block does not fit. */
uint32_t emulator_resident_blocks(uint32_t threads, uint32_t shared_bytes);

/* Page-aligned memory that kernels may use, between guard pages, or null. */
void *emulator_map(size_t size);
/* The same, under an address that faults unless it is translated. */
void *emulator_map_hidden(size_t size);
void emulator_unmap(void *memory, size_t size);

static inline bool emulator_is_hidden(const void *address) {
  return (uintptr_t)address - heddle_port_range.start < heddle_port_range.half;
}

/* Whether it is in what emulator_map gives out. */
static inline bool emulator_is_visible(const void *address) {
  return emulator_is_hidden((const char *)address - heddle_port_range.half);
}

/* Any other address stays as it is. */
static inline void *emulator_translate(const void *address) {
  return (char *)address +
         (emulator_is_hidden(address) ? heddle_port_range.half : 0);
}

/* From now on kernels may read and write the host's memory, unchecked. */
void emulator_share_memory(void);

/* Each load is a copy with variables of its own. A failure returns null and
   sets *WHY. */
struct emulator_module *emulator_load(const void *bytes, size_t size,
                                      const char **why);
void emulator_unload(struct emulator_module *module);
void *emulator_find(struct emulator_module *module, const char *symbol,
                    size_t *size);
/* Whether ADDRESS is in device code or its variables. */
bool emulator_is_in_module(const void *address);

/* Null unless they differ from the image's. Such a module stays loaded, since
   they are needed until the image goes. */
const struct heddle_region *
emulator_own_regions(struct emulator_module *module);

/* Whether any module so far was built with -fheddle-check. Such code may use
   only the sections that it is told of here. */
bool emulator_is_checking(void);
/* The bytes to allocate for a section of SIZE, and the gap after it. */
size_t emulator_room_for(size_t size);
void emulator_add_section(const void *memory, size_t size, bool is_written);
void emulator_remove_section(const void *memory);
/* For a copy into a section, from the host or from another. Both addresses are
   translated. */
void emulator_note_copy(const void *to, const void *from, size_t size);

/* Before the first launch, gives each thread a stack of at least BYTES. Returns
   the size that they have. */
size_t emulator_widen_stacks(size_t bytes);

#endif
