/* heddle profile [-o TIMELINE] PROGRAM [ARGUMENT...] */
#include "driver/heddle/profile.h"

#include "driver/heddle/commands.h"
#include "driver/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define USAGE "usage: heddle profile [-o TIMELINE] PROGRAM [ARGUMENT...]"

enum { SHELLS_SIGNAL_STATUS = 128 };

/* Ctrl-C ends the program, and not the report on it. */
static int run_program(struct list command) {
  char **vector = vector_of(command);
  signal(SIGCHLD, SIG_DFL);
  pid_t child;
  int status,
      error = posix_spawnp(&child, *vector, NULL, NULL, vector, environ);
  if (error)
    fail("cannot run %s: %s%s", *vector, strerror(error),
         access(*vector, X_OK) == 0 && !strchr(*vector, '/')
             ? text("; write ./%s", *vector)
             : "");
  void (*handler)(int) = signal(SIGINT, SIG_IGN);
  if (waitpid(child, &status, 0) < 0)
    fail("cannot wait for %s: %s", *vector, strerror(errno));
  signal(SIGINT, handler);
  if (WIFEXITED(status))
    return WEXITSTATUS(status);
  warning("%s was ended by a signal: %s", *vector, strsignal(WTERMSIG(status)));
  return SHELLS_SIGNAL_STATUS + WTERMSIG(status);
}

static struct list without_first(struct list words, size_t count) {
  return (struct list){words.items + count, words.count - count};
}

const char *take_output(struct list *arguments, const char *suffix,
                        const char *usage) {
  const char *path = NULL;
  if (arguments->count >= 2 &&
      IS_ONE_OF(arguments->items[0], "-o", "--output")) {
    path = arguments->items[1];
    *arguments = without_first(*arguments, 2);
  }
  if (arguments->count && IS_ONE_OF(arguments->items[0], "--"))
    *arguments = without_first(*arguments, 1);
  const char *program = list_at(arguments, 0);
  if (!program || *program == '-')
    fail("%s", usage);
  if (!path)
    path = text("%s%s", basename(program), suffix);
  if (access(directory_of(path), W_OK) != 0)
    fail("cannot write %s: %s; name another file with -o", path,
         strerror(errno));
  return path;
}

int run_profiled(struct list command, struct profile *profile) {
  /* A file with no name leaves nothing behind, however this ends. */
  FILE *events = tmpfile();
  if (!events || fcntl(fileno(events), F_SETFD, FD_CLOEXEC) != 0)
    fail("cannot make a file for the profile: %s", strerror(errno));
  const char *path =
      text("%s/fd/%d", (char *)checked(realpath("/proc/self", NULL)),
           fileno(events));
  setenv(HEDDLE_PROFILE_VARIABLE, path, true);
  int status = run_program(command);
  *profile = read_profile(read_file(path));
  fclose(events);
  return status;
}

int profile(struct list arguments) {
  const char *timeline = take_output(&arguments, ".timeline.json", USAGE);
  struct profile profile;
  int status = run_profiled(arguments, &profile);
  if (!profile.records.count) {
    warning("%s ran no region on a device and moved no data; build it with "
            "heddle-gcc -fopenmp, and try 'heddle doctor'",
            program_of(arguments));
    return status;
  }
  print_report(&profile);
  write_timeline(&profile, timeline);
  printf("\nThe timeline is in %s; Perfetto opens it.\n", timeline);
  return status;
}
