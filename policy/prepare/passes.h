/* The steps from the objects' IR to a module that is ready for analysis. */
#ifndef HEDDLE_POLICY_PASSES_H
#define HEDDLE_POLICY_PASSES_H

#include "policy/ir/ir.h"

/* Gives: ir.module, of all the units in the file, in which only regions and
   the variables that the host knows are external. */
void gather(const char *path);

/* statics.c. The first is for each unit in turn, before it is linked. */
void note_initializers(LLVMModuleRef unit);
struct list initializer_regions(void); /* in the order that they run */
void add_destructor_region(void);
/* Warns of those that need what the device lacks, and deletes them. */
void drop_host_initializers(void);

/* Needs: inlining done. Tells each throw its file and line. */
void locate_throws(void);

/* Makes each direct call agree with its callee's type, as a CPU would. */
void fit_calls(void);

/* Leaves GOMP_parallel as the only fork, and turns the allocate clause into a
   local variable where it can. */
void rewrite_libgomp_calls(void);

/* Gives: forks as direct calls with their captures as arguments, and all code
   that uses OpenMP inlined in regions and bodies, unless it is recursive or is
   called through a pointer. */
void prepare(void);

/* One round of turning what a fork passes in memory into arguments. Returns
   whether it changed anything. */
bool unpack_captures(void);

/* Turns sums into large arrays of integers into atomic updates. Returns whether
   it changed anything. */
bool dissolve_array_reductions(LLVMValueRef region);

/* Lets a region's only fork use the mapped scalars themselves, where GCC gave
   it copies. */
void share_in_place(LLVMValueRef region);

/* Reports what regions can reach but the device lacks. Returns whether all is
   well. */
bool check_reachable(void);
bool is_missing(
    LLVMValueRef global); /* neither the program nor the runtime has it */
const char *users_name(LLVMValueRef global);
const char *construct_of(LLVMValueRef unsupported);

/* Keeps a function of the runtime, which a later step may call, until it is
   released. A variable whose name has the prefix points to it. */
#define RESERVED_PREFIX "heddle_reserved_"
void reserve_routine(const char *name);
void release_routine(const char *name);

/* Those that legalise may need. */
void reserve_copy_routines(void);

/* Needs: optimised IR for NVPTX. Gives: no atomic that can touch a stack, and
   no long copy or fill that would go byte by byte. */
void legalise(void);
void hide_nulls(LLVMValueRef function);

struct list regions_of_module(void);

/* In GCC's format, at the place of an instruction or a function. */
PRINTF_LIKE(3)
void report(LLVMValueRef place, const char *kind, const char *format, ...);
char *file_of(LLVMValueRef place);
char *file_at(LLVMMetadataRef location);

#endif
