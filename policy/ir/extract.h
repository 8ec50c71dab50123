/* Copies some of a module's functions and variables to a new one. */
#ifndef HEDDLE_POLICY_EXTRACT_H
#define HEDDLE_POLICY_EXTRACT_H

#include <llvm-c/Core.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

struct extracted {
  LLVMValueRef global;
  const char *name; /* of its copy */
  /* For a variable: the copy holds zeros, or is only declared if it is
   * constant.
   */
  bool is_hollow;
};

/* The GLOBALS must include all that they use. The new module has them in that
   order, and nothing that tells of the rest of the old one. Their blocks lose
   their names in both. */
LLVMModuleRef extract_module(LLVMModuleRef module,
                             const struct extracted *globals, size_t count);

#ifdef __cplusplus
}
#endif

#endif
