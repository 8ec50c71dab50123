/* A machine is a group of recursive functions on its way to becoming one loop,
   and a level is one call of them. flatten.c shows the order of the steps. Each
   is declared under its file's name. */
#ifndef HEDDLE_POLICY_DIVERGENCE_MACHINE_H
#define HEDDLE_POLICY_DIVERGENCE_MACHINE_H

#include "policy/divergence/graph.h"

/* choose.c marks the functions that get an explicit stack, and the calls of
   them whose loops refill their lanes. */
#define EXPLICIT_TAG "heddle-explicit-stack"
#define REFILL_TAG "heddle-refill"

/* Where a level hands over to the next. */
struct site {
  LLVMValueRef call;       /* until jumps.c removes it */
  LLVMBasicBlockRef block; /* then this, whose one successor is what follows */
  uint64_t local_bytes;    /* of its variables that the next must leave alone */
};

/* For the ring of frames.c. */
struct room {
  unsigned bytes;   /* for each thread */
  unsigned threads; /* the most in a block; 0 on the emulator */
};

struct machine {
  struct set group;
  struct room room;
  LLVMValueRef function;
  struct map operands; /* for each member, where its parameters are passed */
  struct list sites;
  bool only_reads; /* it changes no memory */

  LLVMBasicBlockRef enter, leave; /* where every level starts and ends */
  LLVMValueRef locals; /* an alloca, with a frame of them for each level */
  uint64_t local_bytes, alignment; /* the most that any member needs */

  /* Slots that all levels share. */
  LLVMValueRef level;      /* how many are waiting for the one that runs */
  LLVMValueRef *arguments; /* null for a parameter that no call changes */
  LLVMValueRef result;     /* of the level that has just ended, or null */
  LLVMValueRef total;      /* in its place, where results only accumulate */
  LLVMValueRef combiner;   /* a model of the instruction that adds to it */

  /* Slots that stand for one level's SSA values, and the value in each. */
  struct list slots;
  struct map definitions;
};

/* rooms.c */

void find_rooms(const struct list *machines);

/* merge.c */

/* Gives: one function that only calls itself, with the members' variables in
   frames. Their other callers call it too. */
void merge_group(struct machine *machine);

/* accumulate.c */

/* If all results only add up to the first level's, makes them go to a total. */
void accumulate(struct machine *machine);
void build_contribution(const struct machine *machine, LLVMValueRef value);

/* jumps.c */

/* Gives: no calls or returns, and values in slots between blocks. */
void replace_calls(struct machine *machine);

/* Moves cheap code that follows a call before it, where that can show that the
   call is its level's last. */
void run_ahead(struct machine *machine);

/* live.c */

/* What a level needs when it goes on at a block. */
struct needs {
  struct set saved, rebuilt; /* slots */
};

/* Leaves no phis, and no value that is used outside its block. Returns the
   slots that take their place. */
struct list demote(LLVMValueRef function);

/* The blocks at whose start SLOT holds a value that may yet be loaded. */
struct set live_range(LLVMValueRef slot);

/* Demotes the machine. */
void find_definitions(struct machine *machine);

/* From each of POINTS to its needs. */
struct map find_needs(const struct machine *machine, const struct set *points);

/* Needs: the saved slots and the level restored. */
void build_rebuilt(const struct machine *machine, const struct needs *needs);

/* frames.c */

/* Makes each site push a record and enter, and each level's end pop one. */
void build_frames(struct machine *machine);

/* weave.c */

/* Marks the builder's block as one that lanes should reach together. */
void build_stage_mark(void);

/* Turns the cycles through FUNCTION's marks into one loop. */
void weave(LLVMValueRef function);

#endif
