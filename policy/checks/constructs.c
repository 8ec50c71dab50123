/* Tells the emulator, under -fheddle-check, what orders the program's accesses
   and what only seems to. */
#include "include/checks.h"
#include "policy/analyse/marks.h"
#include "policy/checks/checks.h"

#include <fnmatch.h>

/* A chunk size ties iterations to threads, and the program may rely on it. */
static bool may_run_anywhere(const struct marked_loop *loop) {
  return loop->levels & (HEDDLE_TEAMS | HEDDLE_THREADS) && loop->begin &&
         loop->end && loop->body.count &&
         is_zero(LLVMGetOperand(loop->declare, LOOP_CHUNK)) &&
         is_zero(LLVMGetOperand(loop->declare, LOOP_TEAM_CHUNK)) &&
         constant_operand(loop->declare, LOOP_SCHEDULE) !=
             HEDDLE_SCHEDULE_RUNTIME;
}

static void note_loop(const struct marked_loop *loop) {
  LLVMValueRef levels = int32(loop->levels);
  build_before(loop->declare);
  LLVMValueRef threads = CALL("omp_get_num_threads");
  CALL_PORT("heddle_port_note_loop", int32(HEDDLE_LOOP_BEGINS), levels,
            threads);
  build_after(loop->end);
  CALL_PORT("heddle_port_note_loop", int32(HEDDLE_LOOP_ENDS), levels, threads);
  /* The body's first block may be the header of an inner loop. */
  build_before(LLVMGetBasicBlockTerminator(loop->header));
  CALL_PORT("heddle_port_note_loop", int32(HEDDLE_ITERATION_BEGINS), levels,
            threads);
}

static void note_teams(void) {
  struct list begins = calls_to("heddle_teams_begin", NULL);
  FOR_EACH (LLVMValueRef, begin, begins) {
    build_after(begin);
    CALL_PORT("heddle_port_note_league", LLVMGetOperand(begin, TEAMS_MOST));
  }
  struct list nexts = calls_to("heddle_teams_next", NULL);
  FOR_EACH (LLVMValueRef, next, nexts) {
    build_before(next);
    CALL_PORT("heddle_port_note_next_team");
  }
}

static void note_identity(LLVMValueRef instruction) {
  enum { ANY = HEDDLE_TEAMS | HEDDLE_THREADS };
  static const struct {
    const char *pattern;
    unsigned levels;
    bool is_certain;
  } sources[] = {{"omp_get_*thread_num*", HEDDLE_THREADS, true},
                 {"omp_get_team_num*", HEDDLE_TEAMS, true},
                 {"GOMP_s*_start", HEDDLE_THREADS, false},
                 {"GOMP_loop_*_start", HEDDLE_THREADS, false},
                 {"GOMP_critical_*", ANY, false},
                 {"omp_*_lock*", ANY, false}};
  unsigned levels = 0;
  bool is_certain = false;
  if (LLVMIsAtomic(instruction) && LLVMGetFirstUse(instruction) &&
      !LLVMIsALoadInst(instruction))
    levels = ANY;
  LLVMValueRef callee = callee_of(instruction);
  for (size_t i = 0; callee && i < LENGTH(sources); i++)
    if (fnmatch(sources[i].pattern, name_of(callee), 0) == 0) {
      levels = sources[i].levels;
      is_certain = sources[i].is_certain;
    }
  if (!levels)
    return;
  build_before(instruction);
  CALL_PORT("heddle_port_note_identity", int32(levels), int32(is_certain));
}

/* The runtime calls these on memory that it keeps in order itself. */
static void note_combiners(void) {
  struct map seen = {0};
  struct list reductions = calls_to("heddle_reduce", NULL);
  FOR_EACH (LLVMValueRef, reduce, reductions) {
    LLVMValueRef combiner = LLVMGetOperand(reduce, REDUCE_COMBINER);
    if (!map_add(&seen, combiner))
      continue;
    build_at_entry(combiner);
    CALL_PORT("heddle_port_note_runtime", int32(1));
    struct list instructions = instructions_of(combiner);
    FOR_EACH (LLVMValueRef, each, instructions)
      if (LLVMIsAReturnInst(each)) {
        build_before(each);
        CALL_PORT("heddle_port_note_runtime", int32(-1));
      }
  }
}

void note_constructs(void) {
  struct list functions = functions_of(ir.module);
  FOR_EACH (LLVMValueRef, function, functions) {
    struct list instructions = instructions_of(function);
    FOR_EACH (LLVMValueRef, instruction, instructions)
      note_identity(instruction);
    struct list loops = loops_of(function);
    FOR_EACH (struct marked_loop *, loop, loops)
      if (may_run_anywhere(loop))
        note_loop(loop);
  }
  note_teams();
  note_combiners();
}

/* An atomic or volatile access, or a fence. */
static void note_synchronisation(LLVMValueRef instruction) {
  LLVMAtomicOrdering ordering = LLVMIsAAtomicCmpXchgInst(instruction)
                                    ? LLVMGetCmpXchgSuccessOrdering(instruction)
                                    : LLVMGetOrdering(instruction);
  bool is_both = ordering >= LLVMAtomicOrderingAcquireRelease;
  bool releases = is_both || ordering == LLVMAtomicOrderingRelease;
  bool acquires = is_both || ordering == LLVMAtomicOrderingAcquire;
  LLVMValueRef address =
      LLVMIsAFenceInst(instruction) ? null_pointer() : address_of(instruction);
  build_before(instruction);
  if (!LLVMIsALoadInst(instruction))
    CALL_PORT("heddle_port_note_publishing", address, int32(releases));
  build_after(instruction);
  if (!LLVMIsAStoreInst(instruction))
    CALL_PORT("heddle_port_note_observing", address, int32(acquires));
}

static void note_effects_of(LLVMValueRef instruction) {
  struct list accesses = accesses_of(instruction);
  FOR_EACH (struct access *, access, accesses)
    if (access->writes && !is_local(access->address)) {
      build_before(instruction);
      CALL_PORT("heddle_port_note_write", access->address,
                build_bits_as(access->size, ir.i64));
    }
  if (LLVMIsAFenceInst(instruction)
          ? !LLVMIsAtomicSingleThread(instruction)
          : address_of(instruction) && !is_plain_access(instruction))
    note_synchronisation(instruction);
}

void note_effects(void) {
  struct list instructions = instructions_of_module();
  FOR_EACH (LLVMValueRef, instruction, instructions)
    note_effects_of(instruction);
  static const char range[] =
      ".pushsection .data.rel.ro, \"aw\"\n"
      ".balign 8\n"
      ".globl " HEDDLE_CHECKED_SYMBOL "\n" HEDDLE_CHECKED_SYMBOL
      ": .quad __ehdr_start, _end\n"
      ".popsection\n";
  LLVMAppendModuleInlineAsm(ir.module, range, sizeof range - 1);
}
