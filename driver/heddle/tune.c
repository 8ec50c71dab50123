/* heddle tune [-o FILE] PROGRAM [ARGUMENT...]

   The run-time library does the searching. It goes on where the last run has
   stopped, through a cache of this command's own. */
#include "candidates.h"
#include "driver/heddle/commands.h"
#include "driver/heddle/profile.h"
#include "driver/process.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_RUNS = 80 };

static bool is_same_search(const struct record *a, const struct record *b) {
  return a->event->tuning.checksum == b->event->tuning.checksum &&
         a->event->tuning.size_class == b->event->tuning.size_class;
}

/* Keeps the latest word on each search. Returns how many go on. */
static size_t note_choices(struct list *choices, const struct profile *run) {
  size_t open = 0;
  FOR_EACH (const struct record *, record, run->tunings) {
    if (record->event->kind != HEDDLE_EVENT_CHOICE)
      continue;
    size_t i = 0;
    while (i < choices->count && !is_same_search(choices->items[i], record))
      i++;
    if (i == choices->count)
      list_add(choices, record);
    choices->items[i] = (void *)record;
    open += !record->event->tuning.is_final;
  }
  return open;
}

static void write_choices(const struct list *choices, const char *path) {
  FILE *file = create_file(path);
  fprintf(file, HEDDLE_TUNING_HEADING "%d\n", HEDDLE_TUNING_VERSION);
  FOR_EACH (const struct record *, choice, *choices) {
    const struct heddle_tuning_event *found = &choice->event->tuning;
    printf("%s: %s\n", choice->place->name, describe_choice(found));
    const char *place = choice->place->name;
    fprintf(file,
            "code=%016" PRIx64 " sizes=%" PRIx64
            " %s  # %.*s, %.1f us in place of %.1f\n",
            found->checksum, found->size_class,
            heddle_candidate_text(&found->candidate).text,
            (int)strcspn(place, "\n"), place, found->time / 1000,
            found->against / 1000);
  }
  close_file(file, path);
}

int tune(struct list arguments) {
  const char *path =
      take_output(&arguments, ".tuning",
                  "usage: heddle tune [-o FILE] PROGRAM [ARGUMENT...]");
  const char *program = arguments.items[0];
  const char *cache = make_scratch(directory_of(path));
  if (!cache)
    fail("cannot make a folder beside %s; name another file with -o", path);
  setenv("HEDDLE_CACHE_DIR", cache, true);
  setenv("HEDDLE_TUNE", HEDDLE_THOROUGH_TUNING, true);
  struct list choices = {0};
  for (unsigned runs = 1;; runs++) {
    struct profile run;
    int status = run_profiled(arguments, &run);
    if (status != 0)
      fail("%s has ended with status %d, so %s is not written", program, status,
           path);
    size_t open = note_choices(&choices, &run);
    fprintf(stderr, "heddle: after run %u, %zu of %zu searches go on\n", runs,
            open, choices.count);
    if (!open || runs == MOST_RUNS)
      break;
  }
  if (!choices.count)
    warning("%s has run no region that can be tuned", program);
  write_choices(&choices, path);
  printf("To use these, link with -fheddle-tuning=%s\n", shell_quote(path));
  return 0;
}
