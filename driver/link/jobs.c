/* GNU make shares out its -j through a pipe that holds a byte, or token, for
   each free slot. A recipe owns one slot. It reads a token for each further job
   that it runs, and must write the same byte back. MAKEFLAGS names the pipe:

     -j8 --jobserver-auth=3,4            inherited, in recipes marked with '+'
     -j8 --jobserver-auth=fifo:/tmp/x    from make 4.4 on, in every recipe */
#include "driver/link/jobs.h"

#include "driver/locate.h"
#include "driver/process.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define JOBS_VARIABLE "HEDDLE_LINK_JOBS"

enum {
  MOST_JOBS = 256,
  POLL_MILLISECONDS = 200 /* a signal may come just before the wait */
};

struct running {
  struct job *job;
  pid_t process;
  int log;
  int lifeline; /* a pipe that closes when the job ends, for poll */
};

static struct {
  int file; /* or -1 */
  pid_t owner;
  size_t held;
  char tokens[MOST_JOBS];
} jobserver = {.file = -1};

/* Gives make back all but COUNT. */
static void keep_tokens(size_t count) {
  for (; jobserver.held > count; jobserver.held--)
    if (write(jobserver.file, &jobserver.tokens[jobserver.held - 1], 1) != 1)
      warning("cannot give make its job slot back: %s", strerror(errno));
}

static void return_tokens(void) {
  if (getpid() == jobserver.owner)
    keep_tokens(0);
}

static bool take_token(void) {
  if (read(jobserver.file, &jobserver.tokens[jobserver.held], 1) != 1)
    return false;
  jobserver.held++;
  return true;
}

/* Where make has closed its descriptors, their numbers may now be other files'.
   Opening the pipe anew lets us read without waiting, whatever others do. */
static int open_jobserver(const char *name) {
  const char *path = after(name, "fifo:"), *other_end = path;
  struct list ends = split(name, ",");
  if (!path && ends.count == 2 && number_up_to(ends.items[0], INT_MAX) >= 0 &&
      number_up_to(ends.items[1], INT_MAX) >= 0) {
    path = text("/proc/self/fd/%s", (const char *)ends.items[0]);
    other_end = text("/proc/self/fd/%s", (const char *)ends.items[1]);
  }
  struct stat one, other;
  if (!path || stat(path, &one) != 0 || stat(other_end, &other) != 0 ||
      !S_ISFIFO(one.st_mode) || one.st_ino != other.st_ino)
    return -1;
  return open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC);
}

static long count_processors(void) {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0
             ? CPU_COUNT(&allowed)
             : sysconf(_SC_NPROCESSORS_ONLN);
}

/* Returns the most jobs to run at once, and opens any jobserver. */
static size_t find_slots(void) {
  const char *flags = setting(MAKE_FLAGS_VARIABLE), *name = NULL;
  long most = count_processors(), makes_jobs = 0;
  struct list words = split(flags ? flags : "", " ");
  FOR_EACH (const char *, word, words) {
    if (strcmp(word, "--") == 0) /* Variables follow. */
      break;
    if (after(word, "--jobserver-auth=") || after(word, "--jobserver-fds="))
      name = strchr(word, '=') + 1;
    else if (after(word, "-j"))
      makes_jobs = number_up_to(after(word, "-j"), INT_MAX);
  }
  if (name && !jobserver.owner) {
    jobserver.file = open_jobserver(name);
    jobserver.owner = getpid();
    atexit(return_tokens);
  }
  if (jobserver.file >= 0)
    most = MOST_JOBS;
  else if (makes_jobs > 0 && makes_jobs < most)
    most = makes_jobs;
  const char *chosen = setting(JOBS_VARIABLE);
  if (chosen && (most = number_up_to(chosen, INT_MAX)) < 1)
    fail(JOBS_VARIABLE " is '%s'; set it to a number of jobs, from 1", chosen);
  return most < 1 ? 1 : most < MOST_JOBS ? most : MOST_JOBS;
}

static struct running start_job(struct job *job) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    fail("cannot start a job of the link: %s", strerror(errno));
  struct running running = {.job = job, .lifeline = ends[0]};
  running.process = fork_apart("a job of the link", &running.log);
  if (running.process == 0) {
    job->action(job->argument);
    exit(0);
  }
  close(ends[1]);
  return running;
}

static void end_job(struct running running) {
  int status;
  if (waitpid(running.process, &status, 0) < 0)
    fail("cannot wait for a job of the link: %s", strerror(errno));
  if (WIFSIGNALED(status))
    dprintf(running.log,
            "heddle: error: a job of the link was ended by a signal: %s\n",
            strsignal(WTERMSIG(status)));
  running.job->has_succeeded = status == 0;
  running.job->messages = read_file(text("/proc/self/fd/%d", running.log));
  close(running.log);
  close(running.lifeline);
}

/* The jobs may be writing in the scratch folder, so they have to end first. */
static _Noreturn void stop_jobs(const struct running *running, size_t count) {
  for (size_t i = 0; i < count; i++)
    kill(running[i].process, interrupting_signal());
  for (size_t i = 0; i < count; i++)
    end_job(running[i]);
  exit(1);
}

void run_jobs(struct list jobs) {
  struct running running[MOST_JOBS];
  struct pollfd watched[MOST_JOBS + 1];
  size_t most = find_slots(), count = 0, started = 0;
  while (started < jobs.count || count) {
    if (interrupting_signal())
      stop_jobs(running, count);
    bool wants_slot = started < jobs.count && count < most;
    if (wants_slot &&
        (jobserver.file < 0 || count <= jobserver.held || take_token())) {
      running[count++] = start_job(jobs.items[started++]);
      continue;
    }
    keep_tokens(count - 1);
    for (size_t i = 0; i < count; i++)
      watched[i] = (struct pollfd){.fd = running[i].lifeline};
    watched[count] = (struct pollfd){.fd = wants_slot ? jobserver.file : -1,
                                     .events = POLLIN};
    if (poll(watched, count + 1, POLL_MILLISECONDS) <= 0)
      continue;
    for (size_t i = count; i-- > 0;)
      if (watched[i].revents) {
        end_job(running[i]);
        running[i] = running[--count];
      }
  }
  keep_tokens(0);
  if (interrupting_signal())
    exit(1);
}
