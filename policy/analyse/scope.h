/* A region's function and the bodies that it forks, as a tree in which a
   body's parameters can be traced to the values that they stand for. */
#ifndef HEDDLE_POLICY_SCOPE_H
#define HEDDLE_POLICY_SCOPE_H

#include "image.h"
#include "maps.h"
#include "policy/analyse/marks.h"
#include "policy/analyse/nest.h"

struct scope {
  LLVMValueRef function;
  LLVMValueRef fork; /* null at the root */
  struct scope *parent;
  unsigned regions; /* parallel regions around its code */
  struct list loops;
  struct list children;
  struct map origins;
};

struct scope *read_scopes(LLVMValueRef function);
struct list all_scopes(struct scope *root); /* parents first */

/* A copy of SCOPE's function, and of the bodies below it. */
#define CLONE_TAG "heddle-clone"
struct scope *clone_scope(const struct scope *scope);

/* The one loop over threads in a body that has no other, and runs it once. */
struct marked_loop *only_worksharing_loop(const struct scope *scope);

bool in_worksharing_loop(const struct scope *scope, LLVMValueRef instruction);

struct located {
  struct scope *scope;
  LLVMValueRef value;
};

/* Follows a body's parameter out to its fork. */
struct located resolve(struct located at);

/* The same through offsets: the object that a pointer points into. */
struct located object_of(struct located pointer);

/* The slot whose value AT is, or -1. */
int slot_of(struct located at);

/* libgomp's map kind of each of a region's slots. */
struct slots {
  unsigned count;
  uint8_t *kinds;
};

struct slots slots_of(LLVMValueRef region);

/* Whether the operands of an instruction are all that its value depends on. */
bool is_arithmetic(LLVMValueRef instruction);

/* For a phi that picks between one value and constants, that value. */
LLVMValueRef main_incoming(LLVMValueRef phi);

/* For a load from a local variable that is stored once, as Fortran's arguments
   are, what is stored. Otherwise its value is null. */
struct located stored_value(struct located load);

/* Whether a slot of that kind leads to a copy that is made for each launch. */
bool is_value_kind(unsigned kind);

/* Whether LOAD reads a word of such a copy, which the region never changes. */
bool is_input(struct located load, struct heddle_input *input);

/* Whether the host is sure to compute the same value before the launch. */
bool is_exact(struct located at);

enum origin origin_of(struct located at);
struct amount amount_of(struct located at);

/* Of AT, with respect to dimension DIMENSION of LOOP. An estimate: it takes no
   heed of overflow, nor of what an index becomes at an array's boundary. */
struct stride stride_of(struct located at, const struct marked_loop *loop,
                        unsigned dimension);

/* The same, where KNOWN maps the values that move to their struct stride. */
struct stride stride_given(struct located at, struct map known);

#endif
