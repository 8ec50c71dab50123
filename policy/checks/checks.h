/* Checks in emulator code. include/checks.h has what they call. */
#ifndef HEDDLE_POLICY_CHECKS_H
#define HEDDLE_POLICY_CHECKS_H

#include "policy/ir.h"

/* accesses.c */

/* What an instruction does through one pointer. */
struct access {
  LLVMValueRef address;
  LLVMValueRef size; /* an integer */
  bool writes;
};

/* Of struct access; a copy's source comes first. */
struct list accesses_of(LLVMValueRef instruction);

/* A string constant, such as "a read through 's.data'". */
LLVMValueRef describe_action(const char *verb, LLVMValueRef address);
LLVMValueRef describe_access(const struct access *access);

/* The name that KERNEL's parameter has in the region's function, or "". */
const char *name_of_input(LLVMValueRef parameter);

/* A struct heddle_place for the user's line, or null if there is none. */
LLVMValueRef place_of(LLVMValueRef instruction);

/* Calls a function of the emulator's, whose type the arguments give. */
LLVMValueRef build_port_call(const char *name, LLVMValueRef *arguments);
#define CALL_PORT(...) CALL_PORT_NAMED(__VA_ARGS__, NULL)
#define CALL_PORT_NAMED(name, ...)                                             \
  build_port_call(name, (LLVMValueRef[]){__VA_ARGS__})

/* guards.c: what all emulator code gets. */

/* Needs: the program's code without the runtime. */
void mark_barriers(void);

/* Needs: optimised code with its lines. Gives: code that keeps
   heddle_port_place, and stops at an address that is not the device's. */
void guard_addresses(void);

#endif
