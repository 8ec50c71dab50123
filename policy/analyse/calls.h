/* What a call can do, through all that it calls in turn. */
#ifndef HEDDLE_POLICY_CALLS_H
#define HEDDLE_POLICY_CALLS_H

#include "policy/ir/ir.h"

/* Marks the outlined body of a parallel region. A call of it is a fork, whose
   first argument is the num_threads clause. */
#define BODY_TAG "heddle-parallel"

enum fact {
  USES_STATE = 1 << 0, /* a construct or a routine: it needs heddle_self() */
  ONLY_STATE = 1 << 1, /* and it touches nothing else; not inherited */
  FORKS = 1 << 2,
  SEES_THREADS = 1 << 3, /* can tell threads apart, or count them */
  SEES_TEAMS = 1 << 4,
  HAS_BARRIER = 1 << 5,
  USES_TEAM_STATE = 1 << 6,
  SETS_ICVS = 1 << 7,
  TAKES_LOCK = 1 << 8,
  SHOWS_LOCALS = 1 << 9, /* to other threads of its own region */
  USES_HEAP = 1 << 10,
  RECURSES = 1 << 11, /* or calls through a pointer */
  GROWS_STACK = 1 << 12,
  PRINTS = 1 << 13,     /* known once the runtime has been added */
  USES_ERRNO = 1 << 14, /* by name */
  SETS_ERRNO = 1 << 15  /* in a routine of the library */
};

/* Must run again after the call graph changes. */
void survey_calls(void);

/* For one function whose code has changed, and whose callees have not. */
void survey_anew(LLVMValueRef function);

/* For a function made since then. */
void inherit_facts(LLVMValueRef clone, LLVMValueRef original);

/* Its facts go too, or a new function at the same address would have them. */
void delete_function(LLVMValueRef function);

unsigned facts_of_function(LLVMValueRef function);
unsigned facts_of(LLVMValueRef instruction);

/* The functions that INSTRUCTION may call, or have the runtime call. */
struct list callees_of(LLVMValueRef instruction);

/* FUNCTION and all that it can call. */
struct list reachable_functions(LLVMValueRef function);
bool calls_itself(LLVMValueRef function);

/* Whether the runtime's code for DECLARATION can call the function NAME. */
bool routine_calls(LLVMValueRef declaration, const char *name);

bool is_body(LLVMValueRef function);
bool is_fork(LLVMValueRef instruction);

/* A call of the program's own code that uses OpenMP and was not inlined. */
bool is_hidden_call(LLVMValueRef instruction);

#endif
