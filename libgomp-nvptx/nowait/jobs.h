/* Constructs with nowait, and the helper threads that carry them out. */
#ifndef HEDDLE_JOBS_H
#define HEDDLE_JOBS_H

#include "libgomp-nvptx/construct.h"

enum job_kind {
  LAZY_JOB,  /* starts when it is given its task */
  EAGER_JOB, /* starts after the thread's earlier jobs that it depends on */
  LOOSE_JOB  /* likewise, and is given no task */
};

/* Takes a copy of CONSTRUCT, and of DEPEND in libgomp's form. */
struct job *submit_job(const struct construct *construct, void **depend,
                       enum job_kind kind);

/* TASK is libgomp's, and is told when the job has ended, which frees JOB. */
void give_task(struct job *job, void *task);

/* The program has made a task that libgomp runs. */
void note_host_task(void);
bool has_host_tasks(void);

/* Whether the calling thread's team leaves few processors free. */
bool is_in_crowd(void);

/* For those of the calling thread. In a parallel region, libgomp has to be
   asked too. */
bool has_own_jobs(void);
void await_own_jobs(void);
void await_own_dependences(void **depend);
/* Only for as long as they end in quick succession. */
void await_short_jobs(void);

/* These wait, where that is safe, for the calling thread's jobs that a program
   should have waited for: before a construct that runs at once, and at the end
   of target data. */
void await_hazards(const struct construct *construct);
void enter_data_region(void);
void leave_data_region(void);

/* Waits for every job that can start. */
void await_all_jobs(void);
/* For the child of a fork, which has no helpers. */
void forget_jobs(void);

#endif
