#include "emulator/checks/races.h"
#include "emulator/machine.h"

#include <stdlib.h>

enum { WORD_BYTES = 8, RECORDS = 4 };

struct record {
  uint64_t time : 44; /* 0 if the record is free */
  uint64_t thread : 10;
  uint64_t bytes : WORD_BYTES; /* a mask */
  uint64_t writes : 1;
  uint64_t is_atomic : 1;
  uint32_t team;
  int32_t place; /* from the kernel's address, or 0 */
};

struct cell {
  struct record records[RECORDS];
};

static uintptr_t origin(void) { return (uintptr_t)machine.launch->kernel; }

static _Noreturn void report(const struct record *earlier,
                             enum relation relation, const char *action) {
  const char *kind = earlier->writes ? "write" : "read";
  const struct heddle_place *place =
      earlier->place ? (const void *)(origin() + earlier->place) : NULL;
  static const char cure[] = "make the variable private or a reduction, or "
                             "order them by 'atomic', 'critical' or a barrier";
  if (relation == OTHER_ITERATION) {
    blame_too(place, "the other %s, in an earlier iteration", kind);
    stop_launch("data race between iterations of a parallel loop: %s conflicts "
                "with a %s; %s",
                action, kind, cure);
  }
  struct moment own = present_moment();
  blame_too(place, "the other %s, by thread %u of team %u", kind,
            (unsigned)earlier->thread, number_of_team(earlier->team));
  stop_launch("data race: %s, by thread %u of team %u, conflicts with a %s; %s",
              action, own.thread, number_of_team(own.team), kind, cure);
}

static bool conflicts(const struct record *old, const struct record *new) {
  return old->bytes & new->bytes && (old->writes || new->writes) &&
         !(old->is_atomic && new->is_atomic);
}

/* Whether all that would race with OLD would race with NEW too. */
static bool supersedes(const struct record *new, const struct record *old) {
  if (old->bytes & ~new->bytes)
    return false;
  return (new->writes && !new->is_atomic) ||
         (old->team == new->team && old->thread == new->thread &&
          old->writes <= new->writes && old->is_atomic >= new->is_atomic);
}

/* Free records go first, and then reads. */
static bool is_less_useful(const struct record *a, const struct record *b) {
  if (!a->time || !b->time)
    return !a->time;
  return a->writes != b->writes ? b->writes : a->time < b->time;
}

static void check_word(const struct section *section, struct cell *cell,
                       const struct record *new, const char *action) {
  struct record *spare = cell->records;
  for (struct record *old = spare; old < cell->records + RECORDS; old++) {
    bool is_live = is_of_this_launch(old->time);
    if (is_live && conflicts(old, new)) {
      enum relation relation =
          relate((struct moment){old->time, old->team, old->thread}, section);
      if (relation != ORDERED)
        report(old, relation, action);
    }
    if (!is_live || supersedes(new, old))
      old->time = 0;
    if (is_less_useful(old, spare))
      spare = old;
  }
  *spare = *new;
}

void check_for_race(struct section *section, const void *address, size_t size,
                    uint32_t how, const char *action) {
  if (!section->cells)
    section->cells =
        calloc(section->size / WORD_BYTES + 1, sizeof *section->cells);
  if (!section->cells)
    abort_for_memory();
  struct moment own = present_moment();
  intptr_t place = (intptr_t)((uintptr_t)heddle_port_place - origin());
  struct record new = {.time = own.time,
                       .thread = own.thread,
                       .writes = (how & HEDDLE_WRITES) != 0,
                       .is_atomic = (how & HEDDLE_IS_ATOMIC) != 0,
                       .team = own.team,
                       .place = place == (int32_t)place ? (int32_t)place : 0};
  size_t offset = (uintptr_t)address - section->start;
  while (size) {
    size_t first = offset % WORD_BYTES;
    size_t count = size < WORD_BYTES - first ? size : WORD_BYTES - first;
    new.bytes = ((1U << count) - 1) << first;
    check_word(section, &section->cells[offset / WORD_BYTES], &new, action);
    offset += count;
    size -= count;
  }
}
