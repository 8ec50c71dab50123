/* No-alias and read-only facts. They hold if the arrays behind a region's slots
   are apart, which the launch checks. */
#include "policy/analyse/apart.h"
#include "policy/analyse/survey.h"
#include "policy/ir/aliases.h"

#define DOMAIN "heddle.arrays"

static unsigned number_of(const struct arrays *arrays, int slot) {
  unsigned number = 0;
  while (number < arrays->count && (int)arrays->slots[number] != slot)
    number++;
  return number;
}

/* A clause may name a section of a larger array, but an implicit map cannot. */
static bool is_whole(unsigned kind) {
  return (kind & ~(unsigned)MAP_TOFROM) == MAP_IMPLICIT;
}

static struct arrays list_arrays(const struct survey *survey) {
  struct arrays arrays = {0};
  FOR_EACH (struct traced_access *, access, survey->accesses) {
    if (access->object < 0)
      continue;
    unsigned number = number_of(&arrays, access->object);
    if (number == MOST_ARRAYS)
      return (struct arrays){0};
    arrays.count += number == arrays.count;
    arrays.slots[number] = access->object;
    arrays.whole |= (uint32_t)is_whole(survey->slots.kinds[access->object])
                    << number;
    arrays.written |= (uint32_t)access->writes << number;
  }
  return arrays;
}

bool has_waiting_load(struct scope *root, const struct list *blocks) {
  struct survey survey = survey_of(root, true);
  struct map accesses = {0};
  FOR_EACH (struct traced_access *, access, survey.accesses)
    if (access->object >= 0 && address_of(access->instruction))
      map_put(&accesses, access->instruction, access);
  /* For each block, a mask of the slots, modulo 64, that may be written. */
  struct map written = {0};
  struct list work = {0};
  FOR_EACH (LLVMBasicBlockRef, block, *blocks) {
    map_put(&written, block, NEW(uint64_t));
    list_add(&work, block);
  }
  FOR_EACH (LLVMBasicBlockRef, block, work) {
    uint64_t slots = *(uint64_t *)map_get(&written, block);
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); instruction;
         instruction = LLVMGetNextInstruction(instruction)) {
      const struct traced_access *access = map_get(&accesses, instruction);
      uint64_t own = access ? (uint64_t)1 << access->object % 64 : 0;
      if (access && !access->writes && slots & ~own)
        return true;
      slots |= LLVMIsAStoreInst(instruction) ? own : 0;
    }
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
      uint64_t *next = map_get(&written, LLVMGetSuccessor(branch, i));
      if (next && slots & ~*next) {
        *next |= slots;
        list_add(&work, LLVMGetSuccessor(branch, i));
      }
    }
  }
  return false;
}

static void set_fact(LLVMValueRef access, const char *kind,
                     LLVMMetadataRef fact) {
  LLVMSetMetadata(access, metadata_kind(kind),
                  LLVMMetadataAsValue(ir.context, fact));
}

struct arrays assume_apart(struct scope *root) {
  struct survey survey = survey_of(root, true);
  if (!knows_writes(&survey))
    return (struct arrays){0};
  struct arrays arrays = list_arrays(&survey);
  FOR_EACH (struct traced_access *, access, survey.accesses) {
    unsigned array = number_of(&arrays, access->object);
    if (array == arrays.count || !address_of(access->instruction))
      continue;
    set_fact(access->instruction, "alias.scope", own_scope(DOMAIN, array));
    set_fact(access->instruction, "noalias",
             other_scopes(DOMAIN, array, arrays.count));
    if (!(arrays.written >> array & 1))
      set_fact(access->instruction, "invariant.load",
               LLVMMDNodeInContext2(ir.context, NULL, 0));
  }
  return arrays;
}

/* Null if LLVM has merged accesses to several. */
static LLVMValueRef array_of(LLVMValueRef access) {
  LLVMValueRef scopes = LLVMGetMetadata(access, metadata_kind("alias.scope"));
  for (unsigned i = 0; scopes && i < MOST_ARRAYS; i++)
    if (LLVMValueAsMetadata(scopes) == own_scope(DOMAIN, i))
      return scopes;
  return NULL;
}

static LLVMValueRef variable_of(LLVMValueRef access) {
  return LLVMIsAGlobalVariable(underlying_object(address_of(access)));
}

bool are_apart(LLVMValueRef access, LLVMValueRef other) {
  return (array_of(access) && array_of(other) &&
          array_of(access) != array_of(other)) ||
         (variable_of(access) && variable_of(other) &&
          variable_of(access) != variable_of(other));
}
