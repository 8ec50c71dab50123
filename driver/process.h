/* Running programs, and leaving nothing behind when interrupted. */
#ifndef HEDDLE_DRIVER_PROCESS_H
#define HEDDLE_DRIVER_PROCESS_H

#include "driver/files.h"
#include "driver/words.h"

const char *program_of(struct list command);
char **vector_of(struct list command); /* as for exec */

/* Replaces this process. */
_Noreturn void become(struct list command);

/* Whether COMMAND succeeded. If OUTPUT is not null, it receives what the
   command wrote to both streams. */
bool run(struct list command, struct bytes *output);

/* The same for ACTION, called NAME, which runs in a copy of this process. */
bool run_apart(void (*action)(void), const char *name, struct bytes *output);

/* A new folder in PARENT, or null. It is removed on exit, and when a signal
   ends this process. There can be only one. */
const char *make_scratch(const char *parent);

/* WORD as a POSIX shell would read it back. */
const char *shell_quote(const char *word);
void show_command(struct list command);

#endif
