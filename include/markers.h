/* The neutral IR: what the GCC plugin stores in an object and the link step
   reads back. It names OpenMP constructs by marker calls and commits to no
   scheme. This is a stored format; docs/internals/neutral-ir.md describes it in
   full. */
#ifndef HEDDLE_MARKERS_H
#define HEDDLE_MARKERS_H

#include <stdint.h>

/* Units of textual LLVM IR, each ending in a NUL and starting with a line of
   HEDDLE_IR_HEADER, the version and the checksum of the other lines. */
#define HEDDLE_IR_SECTION ".heddle.ir"
/* The same, for units that only offer constants to the others. */
#define HEDDLE_CONSTANTS_SECTION ".heddle.constants"
#define HEDDLE_IR_HEADER "; heddle-ir "
#define HEDDLE_IR_VERSION 2

/* FNV-1a. Damaged IR may still be valid, and would be wrong code. */
static inline uint32_t heddle_ir_checksum(const char *lines) {
  uint32_t hash = 0x811c9dc5;
  for (; *lines; lines++)
    hash = (hash ^ (unsigned char)*lines) * 0x01000193;
  return hash;
}

/* Marks a target region's function, void(ptr slots). Its value lists libgomp's
   map kind of each 8-byte slot, in decimal, separated by spaces. */
#define HEDDLE_REGION_ATTRIBUTE "heddle-region"
/* On a region: the device flags it was compiled with, separated by spaces. */
#define HEDDLE_FLAGS_ATTRIBUTE "heddle-flags"
/* Marks a variable that has a host counterpart of the same name in the host
   table. Its value is "to", or "link" for a pointer that the host fills in.
   From version 2, declarations have it too. */
#define HEDDLE_VARIABLE_ATTRIBUTE "heddle-variable"
/* In the name of a Fortran type's table. The host table has these too, but the
   device has only those that its code uses. */
#define HEDDLE_TYPE_TABLE_INFIX "__vtab_"
/* On a region with no slots that stands for a C++ variable's dynamic
   initialiser: the variable's symbol, and its init_priority in decimal. Those
   of one priority run in the order that they are defined. */
#define HEDDLE_INITIALIZES_ATTRIBUTE "heddle-initializes"
#define HEDDLE_PRIORITY_ATTRIBUTE "heddle-priority"
/* On a declaration or an initialiser: its name as the user would write it. */
#define HEDDLE_NAME_ATTRIBUTE "heddle-name"

/* From version 2. On a region: its unit requires unified_shared_memory or
   self_maps. */
#define HEDDLE_SHARED_MEMORY_ATTRIBUTE "heddle-shared-memory"

/* From version 2. On a region: its do concurrent may share an array that a
   callee writes, in the hope that each iteration has its own part. */
#define HEDDLE_SHARES_ARRAY_ATTRIBUTE "heddle-shares-array"

/* From version 2. A variable with this prefix and attribute stands for the host
   address of a function or a virtual table, and its initialiser is the device's
   own, or null. The host table has it by the same name, unless no unit defines
   it. The attribute's value is its symbol if that is public. */
#define HEDDLE_HOST_ADDRESS_PREFIX "heddle_address_of_"
#define HEDDLE_HOST_ADDRESS_ATTRIBUTE "heddle-host-address"
/* ptr (ptr): the device's form of an object's pointer to its virtual table. */
#define HEDDLE_VIRTUAL_TABLE_MARKER "heddle_virtual_table"

/* From version 2, on gfortran's calls of malloc and its family. */
#define HEDDLE_FORTRAN_ATTRIBUTE "heddle-fortran"

/* On an atomic sum of reals that -fassociative-math lets us regroup. */
#define HEDDLE_ASSOCIATIVE_METADATA "heddle.associative"

/* Starts the name of a pointer that was read from memory. Up to a colon follows
   the user's variable, as in "s.data". If that is empty or starts with "." or
   "%", it continues the name of the pointer that it was read through. */
#define HEDDLE_POINTER_PREFIX "via:"

/* The name of the slot that holds an assumed-shape array's first stride. It is
   only a hint. */
#define HEDDLE_FIRST_STRIDE_NAME "first_stride"

/* Under -g at -O0, on an unused getelementptr in a function's entry block: a
   DILocalVariable, and the DWARF operations that lead to it from that pointer.
 */
#define HEDDLE_VARIABLE_METADATA "heddle.variable"

enum heddle_level {
  HEDDLE_TEAMS = 1,   /* teams, distribute */
  HEDDLE_THREADS = 2, /* parallel, for, sections, scope */
  HEDDLE_LANES = 4    /* simd */
};

enum heddle_schedule {
  HEDDLE_SCHEDULE_ANY, /* no clause, or auto */
  HEDDLE_SCHEDULE_STATIC,
  HEDDLE_SCHEDULE_DYNAMIC,
  HEDDLE_SCHEDULE_GUIDED,
  HEDDLE_SCHEDULE_RUNTIME
};

enum heddle_operator {
  HEDDLE_USER_DEFINED,
  HEDDLE_ADD, /* also - */
  HEDDLE_MULTIPLY,
  HEDDLE_MIN,
  HEDDLE_MAX,
  HEDDLE_BIT_AND,
  HEDDLE_BIT_OR,
  HEDDLE_BIT_XOR,
  HEDDLE_AND,
  HEDDLE_OR,
  HEDDLE_EQUIVALENT,
  HEDDLE_NOT_EQUIVALENT
};

enum heddle_element {
  HEDDLE_OTHER,
  HEDDLE_SIGNED,
  HEDDLE_UNSIGNED,
  HEDDLE_REAL
};

typedef struct heddle_loop heddle_loop;

/* *out = *out OP *in, on one element. It touches nothing else of the caller's,
   and both elements may be bytewise copies. */
typedef void heddle_combiner(void *out, void *in);

/* heddle_teams_begin(...); do BODY while (heddle_teams_next());
   A clause that is absent is 0. */
void heddle_teams_begin(uint32_t least_teams, uint32_t most_teams,
                        uint32_t thread_limit);
int32_t heddle_teams_next(void);

/* A parallel region stays libgomp's call of an outlined body. */
void GOMP_parallel(void (*body)(void *), void *data, uint32_t num_threads,
                   uint32_t flags);

/* loop = heddle_loop_declare(...);
   heddle_loop_count(loop, d, n);          once for each collapsed loop d
   heddle_loop_begin(loop);
   while (heddle_loop_next(loop)) {
     i = lower + heddle_loop_index(loop, d) * step; ...
   }
   if (heddle_loop_end(loop)) the caller ran the last iteration

   LEVELS is a mask of heddle_level: the innermost loop of a composite
   construct owns the whole iteration space. Dimension 0 is the outermost. A
   chunk or SAFELEN that is absent is 0. A closing barrier is a call of
   GOMP_barrier of its own. All operands but chunks and counts are constants. */
heddle_loop *heddle_loop_declare(uint32_t levels, uint32_t depth,
                                 uint32_t schedule, uint64_t chunk,
                                 uint32_t team_schedule, uint64_t team_chunk,
                                 uint32_t safelen);
void heddle_loop_count(heddle_loop *loop, uint32_t dimension, uint64_t count);
/* From version 2, on a loop over lanes alone: it has order(concurrent). */
void heddle_loop_concurrent(heddle_loop *loop);
void heddle_loop_begin(heddle_loop *loop);
int32_t heddle_loop_next(heddle_loop *loop);
uint64_t heddle_loop_index(heddle_loop *loop, uint32_t dimension);
int32_t heddle_loop_end(heddle_loop *loop);

/* For the outer parts of a composite construct, which run once: whether this
   team (HEDDLE_TEAMS) or thread (HEDDLE_THREADS) ran the last iteration of the
   loop that has just ended inside it. */
int32_t heddle_ran_last(uint32_t level);

/* Merges the COUNT elements of SIZE bytes in OWN, from every team, thread or
   lane of LEVEL, into SHARED. All of them make the call. */
void heddle_reduce(uint32_t level, void *shared, void *own, uint64_t size,
                   uint64_t count, heddle_combiner *combine, uint32_t operation,
                   uint32_t element);

/* Around the merge of a reduction that no combiner can express: the teams,
   threads or lanes of LEVEL all make the calls, and run it one at a time. */
void heddle_merge_begin(uint32_t level);
void heddle_merge_end(uint32_t level);

/* Every thread calls this on its way into a construct that a cancel directive
   can end. KIND is libgomp's, as for GOMP_cancel. */
enum heddle_cancel_kind {
  HEDDLE_CANCEL_PARALLEL = 1,
  HEDDLE_CANCEL_LOOP = 2,
  HEDDLE_CANCEL_SECTIONS = 4,
  HEDDLE_CANCEL_TASKGROUP = 8
};
void heddle_cancellable(uint32_t kind);

/* From version 2: a target construct with device(ancestor: 1). REGION is a host
   address, and the rest are as for GOMP_target_ext. */
void heddle_run_on_host(void *region, uint64_t count, void *addresses,
                        void *sizes, void *kinds);

/* Stands for code that has no device form. It is an error at the call's line
   if a region can still reach it at link time. */
void heddle_unsupported(const char *construct);

#endif
