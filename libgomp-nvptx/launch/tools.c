#include "libgomp-nvptx/launch/tools.h"

#include "libgomp-nvptx/report.h"

#include <dlfcn.h>
#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STREAMS = STDERR_FILENO + 1 };

char *find_compiler(void) {
  Dl_info self;
  dladdr((void *)find_compiler, &self);
  const char *slash = strrchr(self.dli_fname, '/');
  return format_text("%.*sheddle-jit",
                     slash ? (int)(slash + 1 - self.dli_fname) : 0,
                     self.dli_fname);
}

/* Returns an error number. The program may have its children reaped unseen, and
   then only what the child wrote tells how it fared. */
static int run_to_end(char *const *arguments, const int *files, int *status) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < STREAMS; i++)
    posix_spawn_file_actions_adddup2(&actions, files[i], i);
  pid_t child;
  int error =
      posix_spawnp(&child, arguments[0], &actions, NULL, arguments, environ);
  posix_spawn_file_actions_destroy(&actions);
  while (!error && waitpid(child, status, 0) < 0 && errno == EINTR) {
  }
  return error;
}

struct blob run_tool(char *const *arguments, const void *input, size_t size,
                     char **why) {
  int files[STREAMS], status = 0;
  for (int i = 0; i < STREAMS; i++)
    files[i] = memfd_create("heddle-jit", MFD_CLOEXEC);
  int error = write(files[STDIN_FILENO], input, size) < 0
                  ? errno
                  : run_to_end(arguments, files, &status);
  struct blob output = read_blob(files[STDOUT_FILENO]);
  struct blob messages = read_blob(files[STDERR_FILENO]);
  for (int i = 0; i < STREAMS; i++)
    close(files[i]);
  *why = messages.size ? format_text("%s", messages.data)
                       : format_text("%s: %s", arguments[0],
                                     error ? strerror(error) : "it failed");
  free(messages.data);
  if (!error && !status && output.size)
    return output;
  free(output.data);
  return (struct blob){0};
}
