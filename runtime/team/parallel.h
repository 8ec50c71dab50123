/* Entering and leaving a parallel region. */
#ifndef HEDDLE_RUNTIME_PARALLEL_H
#define HEDDLE_RUNTIME_PARALLEL_H

#include "runtime/team/self.h"

/* if (heddle_fork(&outer, n, lanes)) { body(); heddle_release_idle(); }
   else heddle_sit_out();
   heddle_join(&outer);

   The whole team does this. NUM_THREADS is 0 without a clause. The idle threads
   need a branch of their own: where two branches join, lanes wait for the rest
   of their warp, and would miss its barriers. */
int32_t heddle_fork(struct region *outer, uint32_t num_threads,
                    uint32_t uses_lanes);
void heddle_release_idle(void);
void heddle_sit_out(void);
void heddle_join(const struct region *outer);

/* The same for a region that gets no more threads: a nested one. */
void heddle_fork_alone(struct region *outer);
void heddle_join_alone(const struct region *outer);

/* Whether the caller is a master with workers waiting. */
int32_t heddle_can_post(void);

#endif
