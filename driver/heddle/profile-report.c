/* The table of places, and the data that crosses the bus again and again. */
#include "driver/heddle/profile.h"

#include "candidates.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
  LEAST_REPEATS = 3,
  LEAST_REPEATED_BYTES = 256, /* less is a result or a parameter */
  MOST_FINDINGS = 10
};

#define HEADINGS                                                               \
  "place", "launches", "kernel time", "scheme", "grid", "block", "registers",  \
      "to device", "to host", "copy time"

/* A place's launches with one scheme. */
struct kernel {
  const struct heddle_event *longest;
  uint64_t launches, time;
  bool varies;
};

/* The copies of one piece of the host's memory. */
struct traffic {
  uint64_t address, size, copies[HEDDLE_EVENT_KERNEL], time;
  struct list places;
};

static const char *in_units(double amount, const char *const *units) {
  const char *const *unit = units;
  for (; amount >= 999.5 && unit[1]; unit++)
    amount /= 1000;
  int decimals = unit == units || amount >= 99.95 ? 0 : amount >= 9.995 ? 1 : 2;
  return text("%.*f %s", decimals, amount, *unit);
}

static const char *as_bytes(uint64_t bytes) {
  static const char *const units[] = {"B", "kB", "MB", "GB", "TB", NULL};
  return bytes ? in_units((double)bytes, units) : "-";
}

static const char *as_time(uint64_t nanoseconds) {
  static const char *const units[] = {"ns", "us", "ms", "s", NULL};
  return nanoseconds ? in_units((double)nanoseconds, units) : "-";
}

static struct kernel *kernel_like(struct place *place,
                                  const struct heddle_event *event) {
  FOR_EACH (struct kernel *, known, place->kernels)
    if (strcmp(known->longest->kernel.scheme, event->kernel.scheme) == 0 &&
        !known->longest->kernel.constants == !event->kernel.constants)
      return known;
  struct kernel *kernel = NEW(struct kernel);
  kernel->longest = event;
  list_add(&place->kernels, kernel);
  return kernel;
}

static void count_event(struct place *place, const struct heddle_event *event) {
  if (event->kind != HEDDLE_EVENT_KERNEL) {
    place->bytes[event->kind] += event->copy.bytes;
    place->copy_time += event->duration;
    return;
  }
  struct kernel *kernel = kernel_like(place, event);
  kernel->launches++;
  kernel->time += event->duration;
  place->kernel_time += event->duration;
  kernel->varies |= memcmp(event->kernel.grid, kernel->longest->kernel.grid,
                           sizeof event->kernel.grid) != 0;
  if (event->duration > kernel->longest->duration)
    kernel->longest = event;
}

static int descending(uint64_t a, uint64_t b) { return (a < b) - (a > b); }

static void sort(struct list *list,
                 int (*compare)(const void *, const void *)) {
  if (list->count)
    qsort((void *)list->items, list->count, sizeof *list->items, compare);
}

static int by_time(const void *left, const void *right) {
  const struct place *a = *(void *const *)left, *b = *(void *const *)right;
  return descending(a->kernel_time + a->copy_time,
                    b->kernel_time + b->copy_time);
}

static struct list describe_kernel(const struct kernel *kernel) {
  if (!kernel)
    return WORDS("-", "-", "-", "-", "-", "-");
  const struct heddle_event *event = kernel->longest;
  return WORDS(
      text("%" PRIu64, kernel->launches), as_time(kernel->time),
      text("%s%s", event->kernel.scheme, event->kernel.constants ? "+jit" : ""),
      text("%s%s", kernel->varies ? "~" : "", shape_of(event->kernel.grid)),
      shape_of(event->kernel.block),
      event->kernel.registers ? text("%u", event->kernel.registers) : "-");
}

static void add_rows(struct list *cells, const struct place *place) {
  for (size_t i = 0; i == 0 || i < place->kernels.count; i++) {
    APPEND(cells, place->name);
    append_all(cells, describe_kernel(list_at(&place->kernels, i)));
    if (i)
      APPEND(cells, "-", "-", "-");
    else
      APPEND(cells, as_bytes(place->bytes[HEDDLE_EVENT_TO_DEVICE]),
             as_bytes(place->bytes[HEDDLE_EVENT_TO_HOST]),
             as_time(place->copy_time));
  }
}

/* In characters of UTF-8. */
static int width_of(const char *cell) {
  int width = 0;
  for (; *cell; cell++)
    width += (*cell & 0xc0) != 0x80;
  return width;
}

static void print_table(struct profile *profile) {
  enum { COLUMNS = LENGTH(((const char *[]){HEADINGS})) };
  struct list cells = WORDS(HEADINGS);
  sort(&profile->places, by_time);
  FOR_EACH (const struct place *, place, profile->places)
    add_rows(&cells, place);
  int widths[COLUMNS] = {0};
  FOR_EACH (const char *, cell, cells)
    if (width_of(cell) > widths[cell_index % COLUMNS])
      widths[cell_index % COLUMNS] = width_of(cell);
  FOR_EACH (const char *, cell, cells) {
    int spaces = widths[cell_index % COLUMNS] - width_of(cell);
    if (cell_index % COLUMNS == 0)
      printf("\n%s%*s", cell, spaces, "");
    else
      printf("  %*s%s", spaces, "", cell);
  }
  putchar('\n');
}

static int by_memory(const void *left, const void *right) {
  const struct heddle_event *a = (*(struct record *const *)left)->event;
  const struct heddle_event *b = (*(struct record *const *)right)->event;
  int order = descending(a->process, b->process);
  if (!order)
    order = descending(a->copy.host_address, b->copy.host_address);
  if (!order)
    order = descending(a->copy.bytes, b->copy.bytes);
  return order ? order : strcmp(a->device, b->device);
}

static uint64_t volume_of(const struct traffic *traffic) {
  return traffic->size * (traffic->copies[HEDDLE_EVENT_TO_DEVICE] +
                          traffic->copies[HEDDLE_EVENT_TO_HOST]);
}

static int by_volume(const void *left, const void *right) {
  return descending(volume_of(*(void *const *)left),
                    volume_of(*(void *const *)right));
}

static struct list find_repeats(const struct profile *profile) {
  struct list copies = {0}, repeats = {0};
  FOR_EACH (const struct record *, record, profile->records)
    if (record->event->kind != HEDDLE_EVENT_KERNEL &&
        record->event->copy.bytes >= LEAST_REPEATED_BYTES)
      list_add(&copies, record);
  sort(&copies, by_memory);
  struct traffic *traffic = NULL;
  FOR_EACH (const struct record *, copy, copies) {
    if (!traffic ||
        by_memory((const void *)&copies.items[copy_index - 1], (void *)&copy)) {
      traffic = NEW(struct traffic);
      traffic->address = copy->event->copy.host_address;
      traffic->size = copy->event->copy.bytes;
    }
    traffic->time += copy->event->duration;
    if (!is_one_of(copy->place->name, traffic->places))
      APPEND(&traffic->places, copy->place->name);
    if (++traffic->copies[copy->event->kind] == LEAST_REPEATS &&
        list_at(&repeats, repeats.count - 1) != traffic)
      list_add(&repeats, traffic);
  }
  sort(&repeats, by_volume);
  return repeats;
}

static void print_repeats(struct list repeats) {
  puts("\nThis data crosses the bus again and again:");
  FOR_EACH (const struct traffic *, traffic, repeats)
    if (traffic_index < MOST_FINDINGS)
      printf(
          "  %s at %#" PRIx64 ": %" PRIu64 " times to the device and %" PRIu64
          " back, %s in all, in %s, at %s\n",
          as_bytes(traffic->size), traffic->address,
          traffic->copies[HEDDLE_EVENT_TO_DEVICE],
          traffic->copies[HEDDLE_EVENT_TO_HOST], as_bytes(volume_of(traffic)),
          as_time(traffic->time), join(traffic->places, ", "));
  if (repeats.count > MOST_FINDINGS)
    printf("  and %zu more\n", repeats.count - MOST_FINDINGS);
  puts(
      "Unless the host uses it in between, map it once, with 'target data' or\n"
      "'target enter data'.");
}

const char *describe_choice(const struct heddle_tuning_event *choice) {
  const char *state = choice->is_final ? "" : " so far";
  if (!choice->candidate.values[HEDDLE_TUNE_PLAN])
    return text("Heddle's own choice is the best%s, at %s", state,
                as_time((uint64_t)choice->time));
  return text("%s is the best%s, at %s in place of %s",
              heddle_candidate_text(&choice->candidate).text, state,
              as_time((uint64_t)choice->time),
              as_time((uint64_t)choice->against));
}

static void print_tunings(const struct profile *profile) {
  puts("\nTuning:");
  FOR_EACH (const struct place *, place, profile->places)
    FOR_EACH (const struct record *, record, profile->tunings) {
      const struct heddle_tuning_event *tuning = &record->event->tuning;
      if (record->place != place)
        continue;
      if (record->event->kind == HEDDLE_EVENT_CHOICE)
        printf("  %s: %s\n", place->name, describe_choice(tuning));
      else
        printf("  %s: tried %s: %s against %s%s\n", place->name,
               heddle_candidate_text(&tuning->candidate).text,
               as_time((uint64_t)tuning->time),
               as_time((uint64_t)tuning->against),
               tuning->is_final ? ", and kept it" : "");
    }
}

void print_report(struct profile *profile) {
  FOR_EACH (const struct record *, record, profile->records)
    count_event(record->place, record->event);
  print_table(profile);
  if (profile->tunings.count)
    print_tunings(profile);
  struct list repeats = find_repeats(profile);
  if (repeats.count)
    print_repeats(repeats);
}
