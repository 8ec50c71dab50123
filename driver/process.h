/* Running programs, and leaving nothing behind when interrupted. */
#ifndef HEDDLE_DRIVER_PROCESS_H
#define HEDDLE_DRIVER_PROCESS_H

#include "driver/files.h"
#include "driver/words.h"

#include <sys/types.h>

const char *program_of(struct list command);
char **vector_of(struct list command); /* as for exec */

/* Replaces this process. */
_Noreturn void become(struct list command);

/* Whether COMMAND succeeded. If OUTPUT is not null, it receives what the
   command wrote to both streams. */
bool run(struct list command, struct bytes *output);

/* The same for ACTION, called NAME, which runs in a copy of this process. */
bool run_apart(void (*action)(void), const char *name, struct bytes *output);

/* Forks, for a caller that waits for the copy itself. If LOG is not null, it
   receives a file that both of the copy's streams go to. */
pid_t fork_apart(const char *name, int *log);

/* The one that asks this process to end, or 0. Such a caller passes it on to
   its copies, and exits once they have. */
int interrupting_signal(void);

/* A new folder in PARENT, or null. It is removed on exit, and when a signal
   ends this process. There can be only one. */
const char *make_scratch(const char *parent);

/* WORD as a POSIX shell would read it back. */
const char *shell_quote(const char *word);
void show_command(struct list command);

#endif
