/* Runs the programs that compile kernels. */
#ifndef HEDDLE_TOOLS_H
#define HEDDLE_TOOLS_H

#include "libgomp-nvptx/launch/cache.h"

/* The path of heddle-jit, which lies beside this library. It is from malloc. */
char *find_compiler(void);

/* Returns what the program wrote, given that INPUT. If it fails, that is empty,
   and *WHY has its messages. That is from malloc in any case. */
struct blob run_tool(char *const *arguments, const void *input, size_t size,
                     char **why);

#endif
