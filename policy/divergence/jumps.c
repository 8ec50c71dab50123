/* Takes the calls and returns out of a machine. Each site still leads to the
   code that follows it, so that live.c sees one level's control flow. */
#include "policy/divergence/machine.h"

enum { LONGEST_RUN_AHEAD = 32 };

static bool ever_changes(const struct machine *machine, unsigned position) {
  FOR_EACH (struct site *, site, machine->sites) {
    LLVMValueRef argument = LLVMGetOperand(site->call, position);
    if (argument != LLVMGetParam(machine->function, position) &&
        !LLVMIsUndef(argument))
      return true;
  }
  return false;
}

static void pass_in_slots(struct machine *machine) {
  LLVMValueRef function = machine->function;
  unsigned count = LLVMCountParams(function);
  machine->arguments = new_values(count + 1);
  for (unsigned i = 0; i < count; i++) {
    if (!ever_changes(machine, i))
      continue;
    LLVMValueRef parameter = LLVMGetParam(function, i);
    build_before(LLVMGetFirstInstruction(machine->enter));
    LLVMValueRef slot = new_local(LLVMTypeOf(parameter));
    LLVMReplaceAllUsesWith(parameter, load_slot(slot));
    build_at_entry(function);
    store_slot(slot, parameter);
    machine->arguments[i] = slot;
  }
}

static void replace_returns(struct machine *machine) {
  struct list instructions = instructions_of(machine->function);
  machine->leave = start_block(machine->function);
  LLVMBuildUnreachable(ir.builder);
  FOR_EACH (LLVMValueRef, end, instructions) {
    if (!LLVMIsAReturnInst(end))
      continue;
    build_before(end);
    if (machine->result)
      store_slot(machine->result, LLVMGetOperand(end, 0));
    LLVMBuildBr(ir.builder, machine->leave);
    replace_instruction(end, NULL);
  }
}

static void replace_call(const struct machine *machine, struct site *site) {
  LLVMValueRef call = site->call;
  build_before(call);
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
    if (machine->arguments[i] && !LLVMIsUndef(LLVMGetOperand(call, i)))
      store_slot(machine->arguments[i], LLVMGetOperand(call, i));
  site->block = LLVMGetInstructionParent(call);
  split_before(call);
  build_before(call);
  replace_instruction(call, LLVMGetFirstUse(call) ? load_slot(machine->result)
                                                  : NULL);
  site->call = NULL;
}

void replace_calls(struct machine *machine) {
  LLVMValueRef function = machine->function;
  LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(function));
  build_at_entry(function);
  if (type != ir.none && !machine->total)
    machine->result = new_local(type);
  pass_in_slots(machine);
  replace_returns(machine);
  /* In the order of the code, so that no site's block is split again. */
  FOR_EACH (struct site *, site, machine->sites)
    replace_call(machine, site);
  find_definitions(machine);
}

/* No deeper level reads such a slot, but to add to the total. */
static bool is_own_slot(const struct machine *machine, LLVMValueRef access) {
  return address_of(access) &&
         (address_of(access) == machine->total ||
          map_get(&machine->definitions, address_of(access)));
}

static bool commutes_with_call(const struct machine *machine,
                               LLVMValueRef instruction) {
  if (LLVMIsABranchInst(instruction) || LLVMIsASwitchInst(instruction))
    return true;
  /* A machine that only reads cannot end the program before a load does. */
  if (LLVMIsALoadInst(instruction))
    return machine->only_reads && address_of(instruction) != machine->result;
  return is_speculatable(instruction) && !may_read(instruction);
}

/* BLOCK's size, or more than the limit if it must wait for the call. */
static unsigned cost_of(const struct machine *machine,
                        LLVMBasicBlockRef block) {
  FOR_EACH (struct site *, site, machine->sites)
    if (site->block == block)
      return LONGEST_RUN_AHEAD + 1;
  unsigned cost = 0;
  struct list instructions = contents_of(block);
  FOR_EACH (LLVMValueRef, instruction, instructions)
    if (!is_own_slot(machine, instruction))
      cost +=
          commutes_with_call(machine, instruction) ? 1 : LONGEST_RUN_AHEAD + 1;
  return cost;
}

/* The blocks to move before SITE, if they can reach the end of the level. */
static struct list blocks_ahead(const struct machine *machine,
                                const struct site *site) {
  struct list ahead = {0};
  struct set reached = {.list = successors_of(site->block)};
  map_add(&reached.members, reached.list.items[0]);
  unsigned total = 0;
  FOR_EACH (LLVMBasicBlockRef, block, reached.list) {
    unsigned cost = cost_of(machine, block);
    if (total + cost > LONGEST_RUN_AHEAD)
      continue;
    total += cost;
    list_add(&ahead, block);
    struct list successors = successors_of(block);
    FOR_EACH (LLVMBasicBlockRef, successor, successors)
      set_add(&reached, successor);
  }
  return set_has(&reached, machine->leave) ? ahead : (struct list){0};
}

/* No block uses another's instructions, since slots lie between them. */
static LLVMBasicBlockRef copy_block(LLVMBasicBlockRef block) {
  LLVMBasicBlockRef copy = start_block(LLVMGetBasicBlockParent(block));
  struct map copies = {0};
  struct list instructions = contents_of(block);
  FOR_EACH (LLVMValueRef, instruction, instructions)
    map_put(&copies, instruction, build_clone(instruction, &copies));
  return copy;
}

/* Copies AHEAD after SITE, and adds to SITES one on each way out of them. */
static void delay_site(const struct machine *machine, const struct site *site,
                       const struct list *ahead, struct list *sites) {
  struct map copies = {0};
  struct list sources = {0};
  list_add(&sources, site->block);
  FOR_EACH (LLVMBasicBlockRef, block, *ahead) {
    map_put(&copies, block, copy_block(block));
    list_add(&sources, map_get(&copies, block));
  }
  FOR_EACH (LLVMBasicBlockRef, source, sources) {
    struct list targets = successors_of(source);
    FOR_EACH (LLVMBasicBlockRef, target, targets) {
      if (!map_get(&copies, target)) {
        struct site *later = NEW(struct site);
        later->block = start_block(machine->function);
        LLVMBuildBr(ir.builder, target);
        map_put(&copies, target, later->block);
        list_add(sites, later);
      }
      redirect_edge(source, target, map_get(&copies, target));
    }
  }
}

void run_ahead(struct machine *machine) {
  struct list sites = {0};
  FOR_EACH (struct site *, site, machine->sites) {
    /* With variables to keep, even the last call needs a frame. */
    struct list ahead =
        site->local_bytes ? (struct list){0} : blocks_ahead(machine, site);
    if (ahead.count)
      delay_site(machine, site, &ahead, &sites);
    else
      list_add(&sites, site);
  }
  machine->sites = sites;
}
