/* A part is a few regions with copies of all that they call, and becomes a
   module of its own on the device. Three things make that harder than it
   sounds.

   A variable must stay one object. The first part defines all that can change
   or whose address can be seen, and the others import them (finish/modules.c).

   A function's address means something in one module only, and a recursive
   function gets one form for all its callers. So the regions that use either
   are pinned to the first part.

   A part's IR is its key in the cache, and must not change with the rest of the
   program. Names lose what they say of that, and a part ends where its last
   region's own name and size say so:

     a b c | d e | f g h     and with x added,     a b c | d x e | f g h

   whereas parts of equal size would all shift. */
#include "policy/partition.h"

#include "markers.h"
#include "parts.h"
#include "policy/analyse/calls.h"
#include "policy/finish/finish.h"
#include "policy/ir/extract.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* On a region: its number and its library's. */
#define REGION_TAG "heddle-numbers"
/* On one of the image's variables: its flags. */
#define VARIABLE_TAG "heddle-variable-flags"

/* A weight is about an instruction, which takes a millisecond or so to build.
   A part costs 50 to 100 more, for the programs that it starts. */
enum {
  USUAL_WEIGHT = 900,
  LEAST_WEIGHT = USUAL_WEIGHT / 2,
  MOST_WEIGHT = 3 * USUAL_WEIGHT / 2,
  LEAST_DIVIDED_WEIGHT = 2 * USUAL_WEIGHT, /* of a program */
  REDUCTION_WEIGHT = 60
};

enum { MOST_COPIED_BYTES = 64 << 10, UNIT_SUFFIX_DIGITS = 16 };

/* What a function or a variable is like by itself. */
struct node {
  struct set uses; /* functions and variables */
  size_t weight;
  bool is_pinned;
  bool is_shared; /* a variable that the first part defines for all */
  bool is_hollow; /* and the others do without its value */
};

struct part {
  struct list regions;
  struct set globals;
  size_t weight;
};

static struct map nodes;

/* The runtime calls such a function back before the kernel ends. */
static bool is_called_by(LLVMValueRef user, int operand) {
  return callee_of(user) && (operand == LLVMGetNumOperands(user) - 1 ||
                             (LLVMIsDeclaration(callee_of(user)) &&
                              (is_call_to_family(user, "GOMP_") ||
                               is_call_to_family(user, "heddle_"))));
}

static void note_operands(struct node *node, LLVMValueRef user,
                          struct map *seen) {
  for (int i = 0; i < LLVMGetNumOperands(user); i++) {
    LLVMValueRef operand = LLVMGetOperand(user, i);
    if (LLVMIsABlockAddress(operand))
      operand = LLVMGetBlockAddressFunction(operand);
    node->is_pinned |= LLVMIsAFunction(operand) && !is_called_by(user, i);
    if (LLVMIsAGlobalValue(operand))
      set_add(&node->uses, operand);
    else if (LLVMIsAConstant(operand) && LLVMGetNumOperands(operand) &&
             map_add(seen, operand))
      note_operands(node, operand, seen);
  }
}

static struct node *survey_global(LLVMValueRef global) {
  struct node *node = NEW(struct node);
  struct map seen = {0};
  if (!LLVMIsAFunction(global)) {
    note_operands(node, global, &seen);
    return node;
  }
  struct list instructions = instructions_of(global);
  FOR_EACH (LLVMValueRef, instruction, instructions) {
    note_operands(node, instruction, &seen);
    node->weight +=
        is_call_to(instruction, "heddle_reduce") ? REDUCTION_WEIGHT : 1;
  }
  return node;
}

/* The runtime exports only C++'s tables as constants. Their addresses stand for
   types, and they hold functions. */
static bool reaches_runtime_table(LLVMValueRef declaration) {
  const char *name = name_of(declaration);
  LLVMValueRef definition = LLVMIsAFunction(declaration)
                                ? LLVMGetNamedFunction(ir.library, name)
                                : LLVMGetNamedGlobal(ir.library, name);
  struct set reached = {0};
  if (definition)
    set_add(&reached, definition);
  FOR_EACH (LLVMValueRef, global, reached.list) {
    if (LLVMIsAFunction(global))
      materialise(global);
    else if (LLVMIsGlobalConstant(global) && !LLVMIsDeclaration(global) &&
             LLVMGetLinkage(global) == LLVMExternalLinkage)
      return true;
    struct list uses = survey_global(global)->uses.list;
    FOR_EACH (LLVMValueRef, used, uses)
      set_add(&reached, used);
  }
  return false;
}

/* tell_runtime made it, and only the runtime will use it. */
static bool is_for_runtime(LLVMValueRef variable) {
  return !LLVMIsDeclaration(variable) && !is_common_variable(variable) &&
         starts_with(name_of(variable), "heddle_") &&
         LLVMGetLinkage(variable) == LLVMExternalLinkage;
}

static bool is_large(LLVMValueRef variable) {
  return size_of(LLVMGlobalGetValueType(variable)) > MOST_COPIED_BYTES;
}

static bool must_be_shared(LLVMValueRef variable) {
  if (is_common_variable(variable))
    return true;
  if (LLVMIsDeclaration(variable) || is_for_runtime(variable) ||
      LLVMGetPointerAddressSpace(LLVMTypeOf(variable)) > GLOBAL_SPACE)
    return false;
  bool is_literal = LLVMIsGlobalConstant(variable) &&
                    LLVMGetLinkage(variable) == LLVMPrivateLinkage;
  return is_large(variable) || !(is_literal || is_only_loaded(variable));
}

static const struct node *node_of(LLVMValueRef global) {
  struct node *node = map_get(&nodes, global);
  if (node)
    return node;
  map_put(&nodes, global, node = survey_global(global));
  if (LLVMIsDeclaration(global))
    node->is_pinned = reaches_runtime_table(global);
  /* The runtime's __dynamic_cast calls what prepare/host-addresses.c defined.
   */
  LLVMValueRef marker =
      LLVMGetNamedFunction(ir.module, HEDDLE_VIRTUAL_TABLE_MARKER);
  if (marker && strcmp(name_of(global), "__dynamic_cast") == 0)
    set_add(&node->uses, marker);
  node->is_shared = !LLVMIsAFunction(global) && must_be_shared(global);
  node->is_hollow =
      node->is_shared && (!LLVMIsGlobalConstant(global) || is_large(global));
  return node;
}

static void add_uses(struct set *globals, bool is_first) {
  FOR_EACH (LLVMValueRef, global, globals->list)
    FOR_EACH (LLVMValueRef, used, node_of(global)->uses.list)
      if (is_first || !node_of(global)->is_hollow)
        set_add(globals, used);
}

static LLVMValueRef code_of(const struct region *region) {
  return region->versions[0].code.function;
}

/* Child kernels need a library that is slow to link, so one module has them. */
static bool is_pinned(const struct region *region, const struct set *globals) {
  if (facts_of_function(code_of(region)) & RECURSES ||
      (region->options.forces_scheme &&
       region->options.scheme == HEDDLE_DYNAMIC))
    return true;
  FOR_EACH (LLVMValueRef, global, globals->list)
    if (node_of(global)->is_pinned && !node_of(global)->is_hollow)
      return true;
  return false;
}

/* Without its unit's hash, and the number that LLVM gives a name's repeats. */
static char *stable_name(LLVMValueRef global) {
  if (LLVMGetLinkage(global) == LLVMPrivateLinkage)
    return text("constant");
  char *name = text("%s", name_of(global)), *hash = NULL;
  for (char *at = name; (at = strchr(at, '_'));)
    if (strspn(++at, "0123456789abcdef") >= UNIT_SUFFIX_DIGITS)
      hash = at;
  if (!hash || LLVMIsDeclaration(global) || is_common_variable(global))
    return name;
  memset(hash, '0', UNIT_SUFFIX_DIGITS);
  for (char *end = name + strlen(name);
       end > hash + UNIT_SUFFIX_DIGITS && isdigit((unsigned char)end[-1]);)
    *--end = '\0';
  return name;
}

/* Draws a lot, which a region wins in proportion to its WEIGHT. */
static bool ends_part(const struct region *region, size_t weight,
                      const struct part *part) {
  const char *name = text("%s %s", region->file, stable_name(code_of(region)));
  uint64_t lot = heddle_bytes_checksum(name, strlen(name)) >> 16;
  return part->weight >= MOST_WEIGHT ||
         (part->weight >= LEAST_WEIGHT &&
          lot % (USUAL_WEIGHT - LEAST_WEIGHT) < weight);
}

/* Returns the weight that they add to PART. */
static size_t weight_beyond(const struct part *part,
                            const struct set *globals) {
  size_t weight = 0;
  FOR_EACH (LLVMValueRef, global, globals->list)
    if (!set_has(&part->globals, global))
      weight += node_of(global)->weight;
  return weight;
}

/* OWNERS gets the number of each region's part, as a constant. */
static struct list choose_parts(const struct list *regions, bool are_single,
                                struct list *owners) {
  struct list parts = {0};
  struct part *first = NEW(struct part), *last = NULL;
  list_add(&parts, first);
  bool has_ended = true;
  FOR_EACH (const struct region *, region, *regions) {
    struct set globals = {0};
    set_add(&globals, code_of(region));
    add_uses(&globals, false);
    struct part *part = first;
    if (!is_pinned(region, &globals)) {
      size_t alone = weight_beyond(&(struct part){0}, &globals);
      /* Callees are built again in each part, so they must not be most of it.
       */
      if (!last || are_single ||
          (has_ended &&
           2 * (alone - weight_beyond(last, &globals)) <= last->weight)) {
        list_add(&parts, last = NEW(struct part));
        has_ended = false;
      }
      part = last;
    }
    size_t weight = weight_beyond(part, &globals);
    part->weight += weight;
    list_add(&part->regions, region);
    FOR_EACH (LLVMValueRef, global, globals.list)
      set_add(&part->globals, global);
    has_ended |= part != first && ends_part(region, weight, part);
    list_add(owners, int32(part == first ? 0 : parts.count - 1));
  }
  return parts;
}

/* Returns the variables that all parts share. */
static struct list label_globals(const struct program *program) {
  struct list shared = {0}, globals = globals_of(ir.module);
  FOR_EACH (LLVMValueRef, global, globals) {
    forget_home(global);
    if (!node_of(global)->is_shared)
      continue;
    list_add(&shared, global);
    if (!is_common_variable(global))
      make_common(global, stable_name(global));
  }
  FOR_EACH (const struct variable *, variable, program->variables)
    set_tag(LLVMGetNamedGlobal(ir.module, variable->entry.symbol), VARIABLE_TAG,
            text("%u", variable->entry.flags));
  FOR_EACH (const struct region *, region, program->regions)
    set_tag(code_of(region), REGION_TAG,
            text("%zu %u", region->number, region->library));
  return shared;
}

/* It has its regions first, then the VARIABLES, and then all that those use. */
static void write_part(const struct part *part, const struct list *variables,
                       bool is_first, const char *path) {
  struct set globals = {0};
  FOR_EACH (const struct region *, region, part->regions)
    set_add(&globals, code_of(region));
  FOR_EACH (LLVMValueRef, variable, *variables)
    set_add(&globals, variable);
  add_uses(&globals, is_first);
  struct extracted *all = allocate(globals.list.count, sizeof *all);
  FOR_EACH (LLVMValueRef, global, globals.list)
    all[global_index] = (struct extracted){
        global, stable_name(global), !is_first && node_of(global)->is_hollow};
  LLVMModuleRef module = extract_module(ir.module, all, globals.list.count);
  write_bitcode(module, path);
  LLVMDisposeModule(module);
  free(all);
}

bool divide_program(struct program *program, enum partition partition) {
  struct list owners = {0};
  struct list parts =
      choose_parts(&program->regions, partition == MOST_PARTS, &owners);
  size_t weight = 0;
  FOR_EACH (const struct part *, part, parts)
    weight += part->weight;
  bool is_lazy = false;
  FOR_EACH (const struct region *, region, program->regions)
    is_lazy |= region->options.lazy;
  if (parts.count == 1 || (partition == BALANCED_PARTS &&
                           weight < LEAST_DIVIDED_WEIGHT && !is_lazy))
    return false;

  struct list shared = label_globals(program), flags = {0};
  for (LLVMValueRef variable = LLVMGetFirstGlobal(ir.module); variable;
       variable = LLVMGetNextGlobal(variable))
    if (is_for_runtime(variable)) {
      list_add(&flags, variable);
      list_add(&shared, variable);
    }
  FOR_EACH (const struct part *, part, parts)
    write_part(part, part_index ? &flags : &shared, !part_index,
               text(PART_FILE, program->output, part_index));
  write_outline(program, &owners, text("%s/" OUTLINE_FILE, program->output));
  struct list lines = {0};
  FOR_EACH (LLVMValueRef, owner, owners)
    list_add(&lines, text("%llu", LLVMConstIntGetZExtValue(owner)));
  write_lines(text("%s/" DIVISION_FILE, program->output), &lines);
  return true;
}

struct list read_part(struct program *program, const char *path) {
  ir.module = read_bitcode(path);
  survey_calls();
  struct list regions = {0}, globals = globals_of(ir.module);
  FOR_EACH (LLVMValueRef, global, globals)
    if (tag_of(global, REGION_TAG))
      list_add(&regions, global);
    else if (tag_of(global, VARIABLE_TAG))
      map_put(
          &program->variable_numbers, global,
          int32(strtoul(after(name_of(global), VARIABLE_PREFIX), NULL, 10)));
  while (program->part == FIRST_PART) {
    const char *symbol = text(VARIABLE_PREFIX "%zu", program->variables.count);
    LLVMValueRef global = LLVMGetNamedGlobal(ir.module, symbol);
    if (!global)
      break;
    struct variable *variable = NEW(struct variable);
    variable->entry.symbol = symbol;
    variable->entry.flags = strtoul(tag_of(global, VARIABLE_TAG), NULL, 10);
    list_add(&program->variables, variable);
  }
  return regions;
}

void restore_region(struct region *region) {
  char *rest;
  region->number = strtoul(tag_of(code_of(region), REGION_TAG), &rest, 10);
  region->library = strtoul(rest, NULL, 10);
}
