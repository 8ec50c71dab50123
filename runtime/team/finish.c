/* Reductions across teams. Each thread keeps its part until the kernel's end.
   Then every block stores its partial result, and whichever finishes last
   combines them in the order of the blocks, so the result is reproducible. */
#include "runtime/stop.h"
#include "runtime/team/group.h"
#include "runtime/team/reduce.h"
#include "runtime/team/spin.h"

/* One reduction's part of self->kept, and of a block's partial result. */
struct kept {
  char *shared; /* null until there is a value */
  uint64_t count;
  char value[]; /* for a gathered array, a pointer to the heap */
};

_Static_assert(sizeof(struct kept) == HEDDLE_KEPT_HEADER_BYTES, "see plan.h");

INLINE struct kept *kept_at(uint32_t offset) {
  return (struct kept *)(heddle_self()->kept + offset);
}

INLINE struct kept *partial_at(uint32_t block, uint32_t offset) {
  const struct self *self = heddle_self();
  return (struct kept *)ALIGNED(self->scratch + far_layout(self).finish +
                                (uint64_t)block * self->plan->finish_bytes +
                                offset);
}

void heddle_keep(uint32_t offset, char *shared, char *own, uint64_t size,
                 uint64_t count, heddle_combiner *combine) {
  struct kept *kept = kept_at(offset);
  if (heddle_self()->region.copies.rank != 0)
    return;
  if (kept->shared)
    heddle_merge_elements(kept->value, own, size, count, combine);
  else
    __builtin_memcpy(kept->value, own, size * count);
  kept->shared = shared;
}

INLINE void combine_in_block(struct kept *kept, uint64_t size, uint64_t count,
                             heddle_combiner *combine) {
  struct group block = group_block(heddle_self()->plan);
  void *tag = NULL;
  for (uint64_t i = 0; i < count; i++) {
    tag = kept->shared;
    struct operand operand = {kept->value + i * size, size, combine, &tag};
    heddle_combine_in_block(&block, 1, &operand);
  }
  kept->shared = tag;
}

/* LEVEL says whether teams or threads have kept values. */
void heddle_finish_block(uint32_t offset, uint32_t level, uint64_t size,
                         uint64_t count, heddle_combiner *combine) {
  const struct heddle_plan *plan = heddle_self()->plan;
  struct kept *kept = kept_at(offset);
  if (level == HEDDLE_THREADS || plan->span < HEDDLE_SPAN_BLOCK)
    combine_in_block(kept, size, count, combine);
  if (thread_in_block(plan) == 0)
    __builtin_memcpy(partial_at(block_in_grid(plan), offset), kept,
                     sizeof *kept + size * count);
}

bool heddle_arrives_last(uint32_t *finished, uint32_t blocks) {
  const struct self *self = heddle_self();
  bool last = false;
  heddle_port_block_barrier(); /* the block's writes precede thread 0's fence */
  if (thread_in_block(self->plan) == 0) {
    fence();
    last = ADD(finished, 1) == blocks - 1;
    if (last) {
      POKE(finished, 0);
      fence();
    }
  }
  return heddle_port_block_any(last);
}

int32_t heddle_finishes_last(void) {
  const struct self *self = heddle_self();
  return heddle_arrives_last(&counters(self)->finished_blocks,
                             blocks_in_grid(self->plan));
}

void heddle_finish_grid(uint32_t offset, uint64_t size, uint64_t count,
                        heddle_combiner *combine) {
  const struct heddle_plan *plan = heddle_self()->plan;
  struct group block = group_block(plan);
  struct kept *kept = kept_at(offset);
  kept->shared = NULL;
  for (uint32_t i = block.rank; i < blocks_in_grid(plan); i += block.size) {
    struct kept *partial = partial_at(i, offset);
    if (!partial->shared)
      continue;
    if (kept->shared)
      heddle_merge_elements(kept->value, partial->value, size, count, combine);
    else
      __builtin_memcpy(kept->value, partial->value, size * count);
    kept->shared = partial->shared;
  }
  combine_in_block(kept, size, count, combine);
  if (block.rank == 0 && kept->shared)
    heddle_merge_elements(kept->shared, kept->value, size, count, combine);
}

/* An array too large for registers is kept in the heap, one for each team. */

INLINE struct kept **gathered_by(uint32_t place, uint32_t number) {
  const struct self *self = heddle_self();
  return (struct kept **)(self->scratch + far_layout(self).gathered) +
         (uint64_t)number * self->places + place;
}

INLINE struct kept **held_at(uint32_t offset) {
  return (struct kept **)(heddle_self()->kept + offset);
}

/* All copies of the team's master make the call, and share the work. */
void heddle_gather(uint32_t offset, char *shared, char *own, uint64_t size,
                   uint64_t count, heddle_combiner *combine) {
  const struct group *copies = &heddle_self()->region.copies;
  struct kept **held = held_at(offset);
  bool first = !*held;
  if (first && copies->rank == 0) {
    *held = heddle_port_allocate(sizeof **held + size * count);
    if (!*held)
      heddle_fail_for_heap("an array reduction", "");
    (*held)->shared = shared;
    (*held)->count = count;
  }
  heddle_group_broadcast(copies, (void *)held, sizeof(void *));
  for (uint64_t i = copies->rank; i < count; i += copies->size) {
    char *element = (*held)->value + i * size;
    if (first)
      __builtin_memcpy(element, own + i * size, size);
    else
      combine(element, own + i * size);
  }
}

/* The same for the threads of a region that spans the grid. */
void heddle_gather_threads(uint32_t offset, char *shared, char *own,
                           uint64_t size, uint64_t count,
                           heddle_combiner *combine) {
  const struct group *threads = &heddle_self()->region.threads;
  for (uint64_t i = 0; i < count; i++)
    group_combine(threads, HEDDLE_SPAN_GRID, 1,
                  &(struct operand){own + i * size, size, combine, NULL});
  if (threads->rank == 0)
    heddle_gather(offset, shared, own, size, count, combine);
}

void heddle_gather_block(uint32_t offset, uint32_t number) {
  const struct self *self = heddle_self();
  if (self->team.rank == 0)
    *gathered_by(self->place, number) = *held_at(offset);
}

void heddle_gather_grid(uint32_t number, uint64_t size,
                        heddle_combiner *combine) {
  const struct self *self = heddle_self();
  struct group block = group_block(self->plan);
  for (uint32_t place = 0; place < self->places; place++) {
    struct kept *held = *gathered_by(place, number);
    for (uint64_t i = block.rank; held && i < held->count; i += block.size)
      combine(held->shared + i * size, held->value + i * size);
  }
  heddle_port_block_barrier(); /* nobody still reads what is freed */
  for (uint32_t place = block.rank; place < self->places; place += block.size)
    if (*gathered_by(place, number))
      heddle_port_release(*gathered_by(place, number));
}
