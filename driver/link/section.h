/* Reading an ELF file. */
#ifndef HEDDLE_DRIVER_SECTION_H
#define HEDDLE_DRIVER_SECTION_H

#include "driver/files.h"

/* Read-only, and valid until exit. Empty if PATH cannot be read. */
struct bytes map_file(const char *path);

/* Empty unless FILE is a sound 64-bit ELF file that has the section. */
struct bytes find_section(struct bytes file, const char *name);

/* Whether FILE expects SYMBOL from a shared library. */
bool imports(struct bytes file, const char *symbol);

#endif
