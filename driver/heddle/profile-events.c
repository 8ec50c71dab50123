/* Reads the events, and names their places. */
#include "driver/heddle/profile.h"
#include "driver/locate.h"
#include "driver/process.h"

#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

const char *shape_of(const uint32_t *sizes) {
  const char *shape = text("%u", sizes[0]);
  for (int axis = 1; axis < (sizes[2] > 1 ? 3 : sizes[1] > 1 ? 2 : 1); axis++)
    shape = text("%sx%u", shape, sizes[axis]);
  return shape;
}

static const char *file_of(const struct heddle_event *event) {
  return (const char *)(event + 1);
}

/* The line if the program has debug information, or else the function. */
static const char *name_call(const char *file, uint64_t address) {
  const char *tool = find_program("addr2line", getenv("PATH"));
  const char *number = text("%#" PRIx64, address);
  struct bytes output;
  if (tool && run(WORDS(tool, "-Cfs", "-e", file, number), &output)) {
    struct list lines = split(output.data, "\n");
    const char *function = list_at(&lines, 0), *line = list_at(&lines, 1);
    const char *colon = line ? strrchr(line, ':') : NULL;
    long row = colon ? strtol(colon + 1, NULL, 10) : 0;
    if (row)
      return text("%.*s:%ld", (int)(colon - line), line, row);
    if (function && *function != '?')
      return text("%s at %s", function, number);
  }
  return text("%s at %s", basename(file), number);
}

static int compare_places(const void *left, const void *right) {
  const struct heddle_event *a = ((const struct record *)left)->event;
  const struct heddle_event *b = ((const struct record *)right)->event;
  if (a->line != b->line)
    return a->line < b->line ? -1 : 1;
  if (a->code_address != b->code_address)
    return a->code_address < b->code_address ? -1 : 1;
  return strcmp(file_of(a), file_of(b));
}

static struct place *place_named(struct profile *profile, const char *name) {
  FOR_EACH (struct place *, known, profile->places)
    if (strcmp(known->name, name) == 0)
      return known;
  struct place *place = NEW(struct place);
  place->name = name;
  list_add(&profile->places, place);
  return place;
}

static void add_record(struct profile *profile, void **by_place,
                       const struct heddle_event *event) {
  struct record *record = NEW(struct record);
  record->event = event;
  const struct record *first =
      *(struct record **)checked(tsearch(record, by_place, compare_places));
  if (first != record)
    record->place = first->place;
  else if (event->line)
    record->place =
        place_named(profile, text("%s:%u", file_of(event), event->line));
  else
    record->place =
        place_named(profile, name_call(file_of(event), event->code_address));
  list_add(event->kind > HEDDLE_EVENT_KERNEL ? &profile->tunings
                                             : &profile->records,
           record);
}

static bool is_terminated(const char *bytes, size_t size) {
  return size && !bytes[size - 1];
}

struct profile read_profile(struct bytes events) {
  struct profile profile = {0};
  void *by_place = NULL;
  for (size_t at = 0; events.size - at >= sizeof(struct heddle_event);) {
    const struct heddle_event *event = (const void *)(events.data + at);
    at += sizeof *event;
    if (event->version != HEDDLE_PROFILE_VERSION)
      fail("the program's profile has format %u, and not %d; profile it with "
           "the Heddle whose run-time library it uses",
           event->version, HEDDLE_PROFILE_VERSION);
    if (event->file_bytes > events.size - at)
      break; /* The program was ended in the middle of it. */
    at += event->file_bytes;
    if (event->file_bytes % sizeof(uint64_t) ||
        event->kind > HEDDLE_EVENT_CHOICE ||
        !is_terminated(file_of(event), event->file_bytes) ||
        !is_terminated(event->device, sizeof event->device) ||
        (event->kind == HEDDLE_EVENT_KERNEL &&
         !is_terminated(event->kernel.scheme, sizeof event->kernel.scheme)))
      fail("the program's profile is damaged");
    add_record(&profile, &by_place, event);
  }
  return profile;
}
