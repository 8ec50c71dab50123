/* GCC's response files: @FILE stands for the arguments in FILE. */
#ifndef HEDDLE_DRIVER_RESPONSE_H
#define HEDDLE_DRIVER_RESPONSE_H

#include "driver/words.h"

struct list parse_response(const char *contents);
char *print_response(struct list arguments);

/* Sets *EXPANDED if it read any file. Like GCC, it keeps an @FILE that cannot
   be read as an ordinary argument. */
struct list expand_responses(struct list arguments, bool *expanded);

/* COMMAND with its arguments in a response file that has no name on disk. */
struct list through_response(struct list command);

#endif
