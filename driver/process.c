#include "driver/process.h"

#include <errno.h>
#include <ftw.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *scratch;
static volatile sig_atomic_t child, interruption;

/* The child may be writing in the scratch folder, so it has to end first. */
static void interrupt(int signal_number) {
  interruption = signal_number;
  if (child)
    kill(child, signal_number);
}

static int remove_entry(const char *path, const struct stat *status, int kind,
                        struct FTW *position) {
  (void)status, (void)kind, (void)position;
  remove(path);
  return 0;
}

static void clean_up(void) {
  if (scratch)
    nftw(scratch, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
  if (interruption) {
    signal(interruption, SIG_DFL);
    raise(interruption);
  }
}

const char *make_scratch(const char *parent) {
  static const int fatal[] = {SIGHUP,  SIGINT,  SIGQUIT,
                              SIGPIPE, SIGTERM, SIGXFSZ};
  for (size_t i = 0; i < LENGTH(fatal); i++)
    if (signal(fatal[i], interrupt) == SIG_IGN)
      signal(fatal[i], SIG_IGN);
  atexit(clean_up);
  scratch = mkdtemp(text("%s/.heddle-XXXXXX", parent));
  return scratch;
}

const char *program_of(struct list command) {
  const char *program = list_at(&command, 0);
  if (!program)
    bug("a command is empty");
  return program;
}

char **vector_of(struct list command) {
  char **vector = (char **)allocate(command.count + 1, sizeof *vector);
  FOR_EACH (char *, word, command)
    vector[word_index] = word;
  return vector;
}

void become(struct list command) {
  execv(program_of(command), vector_of(command));
  fail("cannot run %s: %s", program_of(command), strerror(errno));
}

/* LOG receives the child's output, unless it is negative. */
static pid_t start(struct list command, int log) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (log >= 0) {
    posix_spawn_file_actions_adddup2(&actions, log, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, log, STDERR_FILENO);
  }
  pid_t process;
  int error = posix_spawn(&process, program_of(command), &actions, NULL,
                          vector_of(command), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error)
    fail("cannot run %s: %s", program_of(command), strerror(error));
  return process;
}

/* A file for the output of a child, or -1 if it needs none. */
static int prepare_child(const char *name, bool needs_log) {
  int log = needs_log ? memfd_create("heddle-output", MFD_CLOEXEC) : -1;
  if (needs_log && log < 0)
    fail("cannot run %s: %s", name, strerror(errno));
  /* An ignored SIGCHLD is inherited, and would discard the status. */
  signal(SIGCHLD, SIG_DFL);
  fflush(stdout);
  return log;
}

static bool await_child(const char *name, int log, struct bytes *output) {
  if (interruption)
    interrupt(interruption);
  int status;
  if (waitpid(child, &status, 0) < 0)
    fail("cannot wait for %s: %s", name, strerror(errno));
  child = 0;
  if (interruption)
    exit(1);
  if (output) {
    *output = read_file(text("/proc/self/fd/%d", log));
    close(log);
  }
  if (WIFSIGNALED(status))
    fail("%s was ended by a signal: %s", name, strsignal(WTERMSIG(status)));
  return WEXITSTATUS(status) == 0;
}

bool run(struct list command, struct bytes *output) {
  int log = prepare_child(program_of(command), output);
  child = start(command, log);
  return await_child(program_of(command), log, output);
}

pid_t fork_apart(const char *name, int *log) {
  int file = prepare_child(name, log);
  pid_t process = fork();
  if (process < 0)
    fail("cannot run %s: %s", name, strerror(errno));
  if (process == 0)
    scratch = NULL; /* It is the parent's to remove. */
  if (process == 0 && log) {
    dup2(file, STDOUT_FILENO);
    dup2(file, STDERR_FILENO);
  }
  if (log)
    *log = file;
  return process;
}

bool run_apart(void (*action)(void), const char *name, struct bytes *output) {
  int log = -1;
  pid_t process = fork_apart(name, output ? &log : NULL);
  if (process == 0) {
    action();
    exit(0);
  }
  child = process;
  return await_child(name, log, output);
}

int interrupting_signal(void) { return interruption; }

const char *shell_quote(const char *word) {
  if (*word && !strpbrk(word, " \t\r\n!\"#$&'()*;<>?[\\]^`{|}~"))
    return word;
  return text("'%s'", join(split(word, "'"), "'\\''"));
}

void show_command(struct list command) {
  FOR_EACH (const char *, word, command)
    fprintf(stderr, " %s", shell_quote(word));
  fputc('\n', stderr);
}
