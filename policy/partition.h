/* Divides a program into parts, which are lowered and compiled apart. */
#ifndef HEDDLE_POLICY_PARTITION_H
#define HEDDLE_POLICY_PARTITION_H

#include "policy/host/program.h"

/* Needs: prepared IR, its variables numbered, and PROGRAM's regions made but
   not lowered. Writes the files of include/parts.h; or returns false, having
   changed nothing, if the program is to stay whole. */
bool divide_program(struct program *program, enum partition partition);

/* Gives: ir.module, surveyed, and PROGRAM's variables. Returns the functions of
   the regions in the part's file. */
struct list read_part(struct program *program, const char *path);

/* Gives one of those regions what only the whole program could tell. */
void restore_region(struct region *region);

#endif
