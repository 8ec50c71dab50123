/* How host code describes a construct's clauses to the run-time library. Each
   slot has an address, a size and a kind, which are GCC's, and may have facts,
   which are ours. Objects store all of this. */
#ifndef HEDDLE_MAPS_ABI_H
#define HEDDLE_MAPS_ABI_H

#include <stdint.h>

/* GCC's name, less GOMP_MAP_, and its value. The plugin checks them. */
#define HEDDLE_MAP_KINDS_OF_GCC_12(KIND)                                       \
  KIND(ALLOC, 0x00)                                                            \
  KIND(TO, 0x01)                                                               \
  KIND(FROM, 0x02)                                                             \
  KIND(TOFROM, 0x03)                                                           \
  KIND(POINTER, 0x04)                                                          \
  KIND(TO_PSET, 0x05) /* a Fortran array's descriptor */                       \
  KIND(FORCE_PRESENT, 0x06)                                                    \
  KIND(DELETE, 0x07)                                                           \
  KIND(IF_PRESENT, 0x0b) /* OpenACC's no_create */                             \
  KIND(FIRSTPRIVATE, 0x0c)                                                     \
  KIND(FIRSTPRIVATE_INT, 0x0d)                                                 \
  KIND(USE_DEVICE_PTR, 0x0e)                                                   \
  KIND(ZERO_LEN_ARRAY_SECTION, 0x0f)                                           \
  KIND(USE_DEVICE_PTR_IF_PRESENT, 0x10)                                        \
  KIND(ALWAYS_TO, 0x11)                                                        \
  KIND(ALWAYS_FROM, 0x12)                                                      \
  KIND(ALWAYS_TOFROM, 0x13)                                                    \
  KIND(RELEASE, 0x17)                                                          \
  KIND(STRUCT, 0x1c)                                                           \
  KIND(ALWAYS_POINTER, 0x1d)                                                   \
  KIND(POINTER_TO_ZERO_LENGTH_ARRAY_SECTION, 0x1e)                             \
  KIND(DELETE_ZERO_LEN_ARRAY_SECTION, 0x1f)                                    \
  KIND(ATTACH, 0x50)                                                           \
  KIND(DETACH, 0x51)                                                           \
  KIND(ATTACH_ZERO_LENGTH_ARRAY_SECTION, 0x52)                                 \
  KIND(IMPLICIT, 0x60) /* added to the first four */

#define HEDDLE_MAP_KINDS_OF_GCC_14(KIND)                                       \
  KIND(STRUCT_UNORD, 0x5c)                                                     \
  KIND(ALWAYS_PRESENT_TO, 0x95)                                                \
  KIND(ALWAYS_PRESENT_FROM, 0x96)                                              \
  KIND(ALWAYS_PRESENT_TOFROM, 0x97)

enum heddle_map_kind {
#define HEDDLE_DEFINE_KIND(name, value) MAP_##name = (value),
  HEDDLE_MAP_KINDS_OF_GCC_12(HEDDLE_DEFINE_KIND)
      HEDDLE_MAP_KINDS_OF_GCC_14(HEDDLE_DEFINE_KIND)
#undef HEDDLE_DEFINE_KIND
};

/* The high byte of a slot's kind is the logarithm of an alignment. */
enum { MAP_KIND_MASK = 0xff, MAP_ALIGNMENT_SHIFT = 8 };
enum { MAP_ALWAYS = MAP_ALWAYS_TO - MAP_TO };

/* A size with this top byte holds the address of the slot's facts instead. The
   byte is their version. They last until the construct's call returns. */
enum { HEDDLE_FACTS_TAG = 0x51, HEDDLE_FACTS_SHIFT = 56 };

enum heddle_fact {
  /* The slot maps nothing itself. The items that lie in it are members of one
     object, and keep their offsets. */
  HEDDLE_FACT_CONTAINER = 1,
  /* A member that is a descriptor, or a Fortran pointer to a scalar. */
  HEDDLE_FACT_DESCRIPTOR = 2,
  /* An array with a descriptor. It is absent if that is null. */
  HEDDLE_FACT_DESCRIBED = 4,
  /* Its descriptor counts strides in spans, as a pointer's does. */
  HEDDLE_FACT_SPANS = 8,
  /* The slot maps nothing itself. It gives the layout of the firstprivate
     object at its address. */
  HEDDLE_FACT_PRIVATE = 16,
  /* A section in C or C++, which is only an address if it is empty. */
  HEDDLE_FACT_SECTION = 32,
  /* The word after its descriptor leads to its type's table. */
  HEDDLE_FACT_CLASS = 64,
  /* Its clause has the modifier 'present'. */
  HEDDLE_FACT_PRESENT = 128
};

/* gfortran's. A rank of 0 in DTYPE may only mean that it has not been set. */
struct heddle_descriptor {
  char *data;
  int64_t offset;
  uint64_t element_bytes;
  struct {
    int32_t version;
    int8_t rank, type;
    int16_t attribute;
  } dtype;
  int64_t span;
  struct {
    int64_t stride, lower, upper;
  } dimensions[];
};

enum { HEDDLE_ASSUMED_RANK = -1, HEDDLE_HIGHEST_RANK = 15 };

struct heddle_facts {
  uint64_t size; /* of one element, if it is described; 0 if that says */
  uint64_t flags;
  int64_t rank;
  const struct heddle_descriptor *descriptor;
  const void *base; /* of a section's array, or null */
  /* Numbers the variables whose members a region maps, from 1. It is set for
     those members, and for the container that the variable stands for. */
  uint64_t root;
  const struct heddle_layout *layout; /* null if there are no components */
  const char *name;                   /* for messages, with its place */
};

enum heddle_component_flag {
  HEDDLE_COMPONENT_POINTER = 1,  /* it is attached, and never mapped */
  HEDDLE_COMPONENT_CLASS = 2,    /* the word after it leads to its size */
  HEDDLE_COMPONENT_EMBEDDED = 4, /* RANK objects of a type with components */
  HEDDLE_COMPONENT_UNUSED = 8    /* by the construct's own code */
};

/* An allocatable or a pointer in a derived type. */
struct heddle_component {
  uint64_t offset, flags;
  int64_t rank;
  uint64_t element_bytes; /* 0 if its descriptor says */
  int64_t length_offset;  /* of a string's length, a multiplier; or -1 */
  const struct heddle_layout *layout; /* of its elements, or null */
};

struct heddle_layout {
  uint64_t size, count;
  struct heddle_component components[];
};

#endif
