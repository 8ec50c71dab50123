/* The passes that make one device's code, each under the name of its file. */
#ifndef HEDDLE_FINISH_FINISH_H
#define HEDDLE_FINISH_FINISH_H

#include "policy/host/program.h"

/* approximate.c */

/* Before the runtime is added. */
void approximate_functions(void);
/* After the optimiser. LLVM's own forms take care of subnormal operands, which
   the host flushes to zero under the same flag. */
void approximate_operators(LLVMValueRef function);

/* arrays.c */

/* Needs: the debug information. */
void locate_arrays(void);
/* Before the runtime is added. */
void reserve_array_routines(void);
/* Needs: optimised IR. Gives: no dynamic alloca but one in a kernel. */
void place_arrays(void);

/* bind.c: needs optimised IR, and a list of struct variable. */
void bind_variables(const struct list *variables);

/* finish.c, in their order. They work on a copy of the module. */
void make_gpu_kernels(struct program *program);
void make_emulator_kernels(struct program *program);
void link_runtime(struct program *program);
void optimise(struct program *program);
void keep_for_jit(struct program *program);
void size_stacks(struct program *program);
void write_device_code(struct program *program);
/* Its last step, for any of a part's modules. */
void write_code(const struct program *program, const char *path);

/* large-stacks.c: needs optimised GPU code. */
void warn_of_large_stacks(struct program *program);

/* heap.c: needs the debug information. */
void locate_heap_failures(void);

/* libraries.c */

/* Gives: the runtime's routines inlined, and no call of heddle_self. */
void add_runtime(const char *path, enum part_kind part);

/* Fails if PATH is null and the code needs libdevice. */
void add_libdevice(const char *path);

/* legalise.c */

/* Before the runtime is added: keeps the parts of it that later passes call. */
void reserve_late_routines(void);

/* Needs: optimised IR. Gives: no atomic that can touch a stack, no
   long copy or fill that would go byte by byte, and the workarounds. */
void legalise(void);

/* modules.c */

/* Whether the first module has it, for all to use. */
bool is_common_variable(LLVMValueRef global);
/* STEM goes into its new name. */
void make_common(LLVMValueRef variable, const char *stem);
/* Whether nothing writes it, or can tell it from a copy by its address. */
bool is_only_loaded(LLVMValueRef variable);
/* Before RUNTIME is linked: makes its variables common. */
void share_runtime_state(LLVMModuleRef runtime, bool defines_all);
/* For any part but the first, in place of binding the variables and writing. */
void write_other_modules(const struct program *program);

/* private-arrays.c, records.c: both need optimised IR. */
void share_private_arrays(LLVMValueRef function);
void stage_records(LLVMValueRef function);

/* sines.c: comes before the runtime is added. */
void pair_sines(void);

/* workarounds.c */

void hide_stored_reals(LLVMValueRef function);

/* No pass may follow these two. */
void hide_nulls(LLVMValueRef function);
void write_before_joining(LLVMValueRef function);
void reload_callees(LLVMValueRef function);

#endif
