#include "policy/apply/inputs.h"
#include "policy/analyse/calls.h"
#include "policy/analyse/uses.h"
#include "policy/apply/variant.h"

/* CUDA's parameters take at most 4 KiB. */
enum { MOST_INPUTS = 480 };

struct lifted {
  struct heddle_input input;
  LLVMValueRef load;
  unsigned parameter;
};

static struct scope *scope_of(struct scope *root, LLVMValueRef instruction) {
  struct list scopes = all_scopes(root);
  FOR_EACH (struct scope *, scope, scopes)
    if (scope->function == function_of(instruction))
      return scope;
  bug("an instruction lies outside its region");
}

static bool is_word(LLVMTypeRef type) {
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  return kind != LLVMStructTypeKind && kind != LLVMArrayTypeKind &&
         size_of(type) <= 8;
}

static bool is_liftable(const struct use *use) {
  return use->placed && !use->fork && use->offset >= 0 &&
         LLVMIsALoadInst(use->instruction) &&
         is_word(LLVMTypeOf(use->instruction));
}

static void lift(struct list *lifts, const struct use *use,
                 struct heddle_input input) {
  struct lifted *lifted = NEW(struct lifted);
  *lifted = (struct lifted){.input = input, .load = use->instruction};
  list_add(lifts, lifted);
}

static enum heddle_slot_use slot_use_of(struct scope *root,
                                        const struct nest *nest,
                                        const struct use *use) {
  if (use->kinds == 0)
    return HEDDLE_SLOT_ANY;
  if (use->kinds == READS)
    return HEDDLE_SLOT_READ;
  return use->kinds == REDUCED_INTO && is_small_reduction(use->instruction) &&
                 is_merged_at_end(nest, scope_of(root, use->instruction),
                                  use->instruction)
             ? HEDDLE_SLOT_RESULT
             : HEDDLE_SLOT_ANY;
}

/* USES are those through all the loads of one slot. */
static enum heddle_slot_use read_slot(struct scope *root,
                                      const struct nest *nest, unsigned slot,
                                      bool is_copy, const struct list *uses,
                                      struct list *lifts) {
  enum heddle_slot_use result = HEDDLE_SLOT_UNUSED;
  bool is_constant = is_copy && kinds_of(uses) == READS;
  FOR_EACH (struct use *, use, *uses) {
    if (is_constant && is_liftable(use) && lifts->count < MOST_INPUTS) {
      lift(lifts, use, (struct heddle_input){slot, use->offset, use->size});
      continue;
    }
    enum heddle_slot_use kind = slot_use_of(root, nest, use);
    result = !result || result == kind ? kind : HEDDLE_SLOT_ANY;
  }
  return result;
}

/* libgomp passes small firstprivate values as pointers. */
static bool is_used_as_pointer(LLVMValueRef load) {
  struct list users = users_of(load);
  FOR_EACH (LLVMValueRef, user, users)
    if (LLVMTypeOf(load) == ir.pointer && !LLVMIsAPtrToIntInst(user))
      return true;
  return false;
}

static struct list find_lifts(struct scope *root, const struct nest *nest,
                              struct inputs *inputs) {
  struct slots slots = slots_of(root->function);
  struct list lifts = {0};
  struct list *uses_by_slot = allocate(slots.count, sizeof *uses_by_slot);
  struct list loads = uses_through(LLVMGetParam(root->function, 0));
  FOR_EACH (struct use *, load, loads) {
    int slot = slot_of((struct located){root, load->instruction});
    if (slot < 0 || !is_liftable(load) || lifts.count == MOST_INPUTS) {
      inputs->reads_slots = true;
      continue;
    }
    lift(&lifts, load, (struct heddle_input){.slot = slot});
    if (slots.kinds[slot] == MAP_FIRSTPRIVATE_INT &&
        !is_used_as_pointer(load->instruction))
      continue;
    struct list uses = uses_through(load->instruction);
    FOR_EACH (struct use *, use, uses)
      list_add(&uses_by_slot[slot], use);
  }
  inputs->slot_count = slots.count;
  inputs->slot_uses = allocate(slots.count, 1);
  for (unsigned slot = 0; slot < slots.count; slot++)
    if (inputs->reads_slots)
      inputs->slot_uses[slot] = HEDDLE_SLOT_ANY;
    else
      inputs->slot_uses[slot] =
          read_slot(root, nest, slot, slots.kinds[slot] == MAP_FIRSTPRIVATE,
                    &uses_by_slot[slot], &lifts);
  return lifts;
}

/* Loads of one value share a parameter, or one array would look like two. */
static unsigned parameter_for(const struct lifted *lifted,
                              struct inputs *inputs, LLVMTypeRef *types) {
  /* LLVM knows that a kernel's pointers are to global memory. */
  LLVMTypeRef type = is_used_as_pointer(lifted->load) ? ir.pointer : ir.i64;
  struct heddle_input input = lifted->input;
  for (unsigned i = 0; i < inputs->count; i++)
    if (types[i] == type && inputs->inputs[i].slot == input.slot &&
        inputs->inputs[i].offset == input.offset &&
        inputs->inputs[i].size == input.size)
      return i;
  types[inputs->count] = type;
  inputs->inputs[inputs->count] = input;
  return inputs->count++;
}

LLVMValueRef take_inputs(struct scope *root, const struct nest *nest,
                         struct inputs *inputs) {
  struct list lifts = find_lifts(root, nest, inputs);
  inputs->count = 0;
  inputs->inputs = allocate(lifts.count, sizeof *inputs->inputs);
  LLVMTypeRef *types = new_types(lifts.count);
  FOR_EACH (struct lifted *, lifted, lifts)
    lifted->parameter = 1 + parameter_for(lifted, inputs, types);
  LLVMValueRef region = add_parameters(root->function, types, inputs->count);
  inherit_facts(region, root->function);
  FOR_EACH (struct lifted *, lifted, lifts) {
    LLVMValueRef parameter = LLVMGetParam(region, lifted->parameter);
    rename_value(parameter, name_of(lifted->load));
    build_before(lifted->load);
    replace_instruction(lifted->load,
                        build_bits_as(parameter, LLVMTypeOf(lifted->load)));
  }
  delete_function(root->function);
  return region;
}
