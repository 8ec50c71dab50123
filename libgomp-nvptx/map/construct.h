/* A construct, with its clauses read into items. The first items are the
   compiler's slots, in order. */
#ifndef HEDDLE_CONSTRUCT_H
#define HEDDLE_CONSTRUCT_H

#include "image.h"
#include "libgomp-nvptx/devices/device.h"
#include "libgomp-nvptx/process.h"
#include "libgomp-nvptx/vector.h"
#include "maps.h"

enum item_role {
  AS_IS,      /* nothing is mapped, and a region gets the host's value */
  OBJECT,     /* alloc, to, from, release or delete */
  ADDRESS,    /* a pointer's value, which is translated if it can be */
  PRIVATE,    /* a region gets a copy of its own */
  DESCRIPTOR, /* likewise, unless it is a member or is present */
  POINTER,   /* a pointer's place, which is made to lead to its target's copy */
  CONTAINER, /* the object that some of the others are members of */
  DETACHED   /* a pointer's place, which gets the host's value back */
};

enum item_flag {
  COPIES_TO = 1 << 0,
  COPIES_FROM = 1 << 1,
  ALWAYS = 1 << 2,
  DELETES = 1 << 3,
  IS_IMPLICIT = 1 << 4,
  MUST_BE_PRESENT = 1 << 5,
  IS_MEMBER = 1 << 6,    /* a descriptor that is mapped with its container */
  IS_TEMPORARY = 1 << 7, /* the compiler's */
  /* A Fortran pointer's target, which is nonsense if that was never set. */
  MAY_BE_UNDEFINED = 1 << 8,
  IS_FORTRAN = 1 << 9,   /* a pointer, which is a value like a descriptor */
  IS_OPTIONAL = 1 << 10, /* a pointer whose target no clause maps */
  IS_ANSWERED = 1 << 11, /* an address that goes back to the host's code */
  /* A value whose original is on the device, where it may have been set. */
  MAY_DIFFER = 1 << 12,
  IS_BOUND = 1 << 13,       /* a container, to a variable of the region */
  HAS_BASE = 1 << 14,       /* an empty section, whose VALUE is known */
  IS_NOT_CREATED = 1 << 15, /* an object that is used only if it is present */
  IS_IN_PLACE = 1 << 16     /* an object in memory that the device shares */
};

/* The elements of an array that has gaps: runs of bytes, repeated along each
   dimension, from the lowest address. */
struct shape {
  size_t run;
  int rank;
  struct {
    size_t count, pitch;
  } dimensions[HEDDLE_HIGHEST_RANK];
};

enum { NO_ITEM = -1 };

struct item {
  unsigned role : 6, alignment_log : 8, flags : 18;
  unsigned root;             /* as in its facts */
  struct span span;          /* on the host; an array's includes its gaps */
  uintptr_t origin;          /* the address that its slot has */
  const void *bytes;         /* the host's, or a snapshot of them */
  const struct shape *shape; /* null if it has no gaps */
  const char *name;          /* may be null */

  /* Of a pointer: its value, how far from there its target starts, the item
     that it lies in, and the one that it leads to. A section's VALUE is where
     its array starts. */
  char *value;
  intptr_t bias;
  int holder, target;

  /* What mapping finds out. */
  uint8_t use, pointee_use; /* heddle_slot_use */
  struct storage *storage, *target_storage;
  size_t present_bytes; /* from there to the end of its storage */
  size_t offset;        /* in the block of arguments, plus one; or 0 */
  char *device;
  struct span copy; /* its bytes for a kernel's parameters, if any */
};

enum construct_kind {
  TARGET,
  ENTER_DATA,
  EXIT_DATA,
  UPDATE,
  COPY /* of omp_target_memcpy and its family */
};

struct construct {
  enum construct_kind kind;
  struct device *device;
  bool has_nowait, has_depend, may_run_ahead;
  bool is_structured;    /* target data, which ends before its frame does */
  bool maps_bounds;      /* see HEDDLE_BOUNDS_ARE_MAPPED */
  int openacc;           /* its word of directives.h, or 0 */
  struct stream *stream; /* that it must be issued in at once, or null */
  VECTOR(struct item) items;
  size_t slot_count;
  VECTOR(struct copy) copies;
  VECTOR(void *) buffers; /* that it owns */
  const void *call;       /* in the program, for the profile */
  /* Only a TARGET has these. */
  const struct heddle_region *region;
  const struct loaded_region *loaded;
  int64_t num_teams, thread_limit;
  const char *names; /* as HEDDLE_NAMES_FOLLOW_KINDS describes, or null */
};

/* The arguments of GOMP_target_ext and its like. */
struct slots {
  size_t count;
  void **addresses;
  const size_t *sizes;
  const unsigned short *kinds;
};

/* clauses.c */
void read_clauses(struct construct *construct, struct slots slots);
/* Only its role and flags are set, as for a region. */
struct item item_of_kind(unsigned kind);
/* Whether it is a region that assigns pointers. It copies each back to a
   DETACHED item. */
bool returns_pointers(const struct construct *construct);
/* Lets it outlive its caller's frame, but for the program's own objects. */
void keep_values(struct construct *construct);
void free_construct(const struct construct *construct);
/* In quotes, with its place if the current region does not give that. It is
   from malloc. */
char *name_of(const struct construct *construct, const struct item *item);

/* arrays.c */
static inline size_t descriptor_size(int64_t rank) {
  return sizeof(struct heddle_descriptor) +
         rank * sizeof((struct heddle_descriptor *)0)->dimensions[0];
}
/* Gives ITEM, which starts at the first element, the span and the shape of the
   whole array. Returns the size of an element. */
size_t describe(struct construct *construct, struct item *item,
                const struct heddle_facts *facts);

/* Visits an item's runs, in steps of its first DEPTH dimensions. */
struct walk {
  const struct item *item;
  int depth;
  uintptr_t start;
  size_t indices[HEDDLE_HIGHEST_RANK];
};
static inline struct walk walk_over(const struct item *item, int depth) {
  return (struct walk){item, depth, item->span.start, {0}};
}
/* Returns false after the last. */
bool step(struct walk *walk);

/* components.c. A polymorphic object's type has a table, as do its parents.
   PLACE points to the first. It lies in item HOLDER, if that is a value. */
void add_type_tables(struct construct *construct, int holder, void *place);
/* Adds items for the allocatable components of item INDEX. */
void add_components(struct construct *construct, int index,
                    const struct heddle_layout *layout, size_t element_bytes,
                    bool is_present);

#endif
