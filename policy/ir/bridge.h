/* What LLVM's C interface lacks. */
#ifndef HEDDLE_POLICY_BRIDGE_H
#define HEDDLE_POLICY_BRIDGE_H

#include <llvm-c/Core.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Takes from LIBRARY, which it destroys, what MODULE needs. */
bool link_needed(LLVMModuleRef module, LLVMModuleRef library);
/* Links the others into the first, and destroys them. LLVMLinkModules2 would
   walk all of the first again for each. */
bool link_all(const LLVMModuleRef *modules, size_t count);
void materialise(LLVMValueRef function);

/* A string attribute of a function or a variable, or null. */
const char *tag_of(LLVMValueRef global, const char *key);
void set_tag(LLVMValueRef global, const char *key, const char *value);

/* What the user called FUNCTION, while the module has debug information. */
const char *source_name(LLVMValueRef function);

LLVMValueRef clone_function(LLVMValueRef function);

/* The callee's static allocas go to the start of the caller. */
void inline_call(LLVMValueRef call);

/* Moves COUNT blocks to a new function, and returns the call of that. The first
   is the only way in. Returns null, having changed nothing, if they have
   several ways out or other blocks use their values. */
LLVMValueRef extract_blocks(const LLVMBasicBlockRef *blocks, size_t count);

/* Moves FUNCTION's name and body to a new function with COUNT more parameters.
   FUNCTION stays as a declaration, with its callers. */
LLVMValueRef add_parameters(LLVMValueRef function, LLVMTypeRef *types,
                            unsigned count);

/* Likewise, to one whose pointers are in the address SPACE. */
LLVMValueRef confine_parameters(LLVMValueRef function, unsigned space);

/* Gives a function that we made a debug scope at the place of MODEL's, if that
   has one, and returns a location in it. */
LLVMMetadataRef borrow_debug_scope(LLVMValueRef function, LLVMValueRef model);

/* Moves INSTRUCTION and what follows it to a new block, and returns that. */
LLVMBasicBlockRef split_before(LLVMValueRef instruction);

/* Puts one new block on the edges from COUNT blocks to another. */
LLVMBasicBlockRef split_edges(const LLVMBasicBlockRef *from, size_t count,
                              LLVMBasicBlockRef to);

/* Adds an empty block before INSTRUCTION that runs if CONDITION holds, and
   returns its terminator. */
LLVMValueRef insert_if(LLVMValueRef condition, LLVMValueRef instruction);

/* Makes a copy of INSTRUCTION run in its place if CONDITION holds, and returns
   the copy. */
LLVMValueRef duplicate_if(LLVMValueRef condition, LLVMValueRef instruction);

/* Turns an atomic access into plain loads and stores. */
void make_plain(LLVMValueRef access);

void move_before(LLVMValueRef instruction, LLVMValueRef position);
void set_incoming_block(LLVMValueRef phi, unsigned index,
                        LLVMBasicBlockRef block);
/* Not "fully": if the loop folds away, the one around it inherits the hint. */
void unroll(LLVMValueRef back_edge, unsigned count);
bool dominates(LLVMValueRef first, LLVMValueRef second);

/* Where all ways from BLOCK meet, or null if they do not. */
LLVMBasicBlockRef post_dominator(LLVMBasicBlockRef block);

/* Makes instructions of the constant expressions that use GLOBAL. */
void expand_constant_users(LLVMValueRef global);

LLVMValueRef underlying_object(LLVMValueRef pointer);
bool constant_offset(LLVMValueRef element_pointer, int64_t *offset);

/* The global that CONSTANT points into, and how far; null if there is none. */
LLVMValueRef address_in_constant(LLVMValueRef constant, int64_t *offset);

/* The bytes that one step of operand INDEX adds to ELEMENT_POINTER. */
int64_t index_scale(LLVMValueRef element_pointer, unsigned index);

/* Bounds on an integer: the bits that hold it, and its low bits that are 0. */
unsigned signed_bits(LLVMValueRef integer);
unsigned zero_low_bits(LLVMValueRef integer);

/* Says that the integer which CALL returns is below LIMIT. */
void bound_result(LLVMValueRef call, LLVMValueRef limit);

/* Its promises, such as not to overflow, as bits that only tell sets apart. */
unsigned poison_flags(LLVMValueRef instruction);

void clear_math_flags(LLVMValueRef instruction, LLVMFastMathFlags flags);

bool is_static_alloca(LLVMValueRef alloca);
uint64_t alignment_of_argument(LLVMValueRef call, unsigned index);
/* Whether it is harmless to run INSTRUCTION where the program would not. */
bool is_speculatable(LLVMValueRef instruction);

/* Moves it before POSITION, without the promises that held only in its place.
 */
void speculate(LLVMValueRef instruction, LLVMValueRef position);

bool may_read(LLVMValueRef instruction);
bool may_write(LLVMValueRef instruction);
bool writes_only_arguments(LLVMValueRef call); /* what those point to */
bool only_reads_argument(LLVMValueRef call, unsigned index);
bool captures_argument(LLVMValueRef call, unsigned index);

/* Says that FUNCTION touches only the runtime's state, and only reads it unless
   WRITES; and, if ARGUMENTS, what its pointers point to, without keeping them.
 */
void set_marker_effects(LLVMValueRef function, bool writes, bool arguments);

/* Gives a declaration the effects that were inferred for its DEFINITION. */
void copy_effects(LLVMValueRef declaration, LLVMValueRef definition);

/* Drops all that was inferred or promised about FUNCTION's memory accesses. */
void forget_effects(LLVMValueRef function);

#ifdef __cplusplus
}
#endif

#endif
