/* Which accesses happen before which, by OpenMP's rules.

   One thread runs at a time, so one clock serves all. A team logs its releases,
   and a thread remembers the latest that it has acquired; it then counts as
   coming after every earlier one as well. That can hide a race, but never makes
   one up, and it costs the same for any number of threads. */
#ifndef HEDDLE_EMULATOR_CHECKS_ORDER_H
#define HEDDLE_EMULATOR_CHECKS_ORDER_H

#include "emulator/checks/sections.h"

/* A loop in progress whose iterations could have run anywhere. Fields are
   times. */
struct shared_loop {
  uint64_t start;     /* 0 outside one */
  uint64_t iteration; /* the start of the current one */
  uint64_t acquired;  /* within that */
};

struct thread_order {
  uint64_t acquired;
  uint64_t observed; /* what its next fence will acquire */
  uint64_t fenced;   /* what its next atomic write will publish */
  struct shared_loop loop;
  bool knows_itself;
  int32_t in_runtime;
};

/* Of the team that a block is running. */
struct team_order {
  uint32_t team;           /* its index among the launch's */
  uint64_t barrier;        /* the latest */
  uint64_t acquired;       /* by any thread, before that */
  uint64_t acquired_since; /* and after */
  struct shared_loop loop;
  bool knows_itself;
  bool is_one_of_many;
};

/* Who made an access, and when. */
struct moment {
  uint64_t time;
  uint32_t team, thread;
};

enum relation {
  ORDERED,
  OTHER_THREAD,
  OTHER_ITERATION /* which ran earlier only by chance */
};

struct block;

void begin_order(const struct emulator_launch *launch);
void end_order(const struct emulator_launch *launch);
void order_block_start(struct block *block);
void order_barrier(struct block *block);

struct moment present_moment(void);
bool is_of_this_launch(uint64_t time);
uint32_t number_of_team(uint32_t team);
/* Makes the running thread the owner of a SECTION of the heap. */
void claim_section(struct section *section);

/* How an EARLIER access to SECTION stands to one by the running thread. */
enum relation relate(struct moment earlier, const struct section *section);

#endif
