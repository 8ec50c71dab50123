/* Which GCC Heddle runs, and the plugin that fits it. */
#ifndef HEDDLE_DRIVER_COMPILER_H
#define HEDDLE_DRIVER_COMPILER_H

#include "driver/words.h"

#define GCC_VARIABLE "HEDDLE_GCC"

enum language { LANGUAGE_C, LANGUAGE_CXX, LANGUAGE_FORTRAN, LANGUAGES };
enum { OLDEST_GCC = 12, NEWEST_GCC = 16 };

/* The command for LANGUAGE beside COMMAND: g++-13 for gcc-13, say. */
const char *sibling_of(const char *command, enum language language);

/* These fail with the cure. */
const char *find_compiler(enum language language);
const char *version_of(const char *compiler);
const char *find_gcc_plugin(const char *compiler);
void require_supported(const char *compiler, const char *version);

/* Where an added plugin for a VERSION of GCC may be. */
struct list plugin_folders(const char *version);

/* The file that COMPILER's -print-KIND-name finds, or null. */
const char *part_of(const char *compiler, const char *kind, const char *name);

#endif
