/* The timeline, in the JSON form of Chrome's trace events. */
#include "driver/heddle/profile.h"

#include <inttypes.h>

/* Viewers run out of memory. */
enum { MOST_EVENTS = 1000000 };

/* The length of the UTF-8 sequence at BYTES, or 0 if there is none. */
static int sequence_length(const unsigned char *bytes) {
  int length = *bytes < 0xc2   ? 0
               : *bytes < 0xe0 ? 2
               : *bytes < 0xf0 ? 3
               : *bytes < 0xf5 ? 4
                               : 0;
  for (int i = 1; i < length; i++)
    if ((bytes[i] & 0xc0) != 0x80)
      return 0;
  return length;
}

/* Other bytes above ASCII are taken for Latin-1. */
static void print_escaped(FILE *file, const char *string) {
  for (const unsigned char *c = (const unsigned char *)string; *c;) {
    int length = sequence_length(c);
    if (length)
      fwrite(c, 1, length, file);
    else if (*c < ' ' || *c > '~' || *c == '"' || *c == '\\')
      fprintf(file, "\\u%04x", *c);
    else
      fputc(*c, file);
    c += length ? length : 1;
  }
}

static void print_details(FILE *file, const struct heddle_event *event) {
  fputs("\"device\":\"", file);
  print_escaped(file, event->device);
  if (event->kind != HEDDLE_EVENT_KERNEL) {
    fprintf(file, "\",\"bytes\":%" PRIu64 ",\"address\":\"%#" PRIx64 "\"",
            event->copy.bytes, event->copy.host_address);
    return;
  }
  fputs("\",\"scheme\":\"", file);
  print_escaped(file, event->kernel.scheme);
  fprintf(file,
          "\",\"grid\":\"%s\",\"block\":\"%s\",\"registers\":%u,"
          "\"constants\":%u",
          shape_of(event->kernel.grid), shape_of(event->kernel.block),
          event->kernel.registers, event->kernel.constants);
}

static void print_event(FILE *file, const struct record *record,
                        uint64_t origin) {
  static const char *const prefixes[] = {[HEDDLE_EVENT_TO_DEVICE] =
                                             "to device, ",
                                         [HEDDLE_EVENT_TO_HOST] = "to host, ",
                                         [HEDDLE_EVENT_KERNEL] = ""};
  const struct heddle_event *event = record->event;
  fprintf(file, "{\"name\":\"%s", prefixes[event->kind]);
  print_escaped(file, record->place->name);
  fprintf(file,
          "\",\"cat\":\"%s\",\"ph\":\"X\",\"ts\":%.3f,\"dur\":%.3f,\"pid\":%u,"
          "\"tid\":%u,\"args\":{",
          event->kind == HEDDLE_EVENT_KERNEL ? "kernel" : "copy",
          (double)(event->start - origin) / 1e3, (double)event->duration / 1e3,
          event->process, event->thread);
  print_details(file, event);
  fputs("}}", file);
}

void write_timeline(const struct profile *profile, const char *path) {
  struct list records = profile->records;
  if (records.count > MOST_EVENTS) {
    warning("the timeline has only the first %d of %zu events", MOST_EVENTS,
            records.count);
    records.count = MOST_EVENTS;
  }
  uint64_t origin = UINT64_MAX;
  FOR_EACH (const struct record *, record, records)
    if (record->event->start < origin)
      origin = record->event->start;
  FILE *file = create_file(path);
  fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[", file);
  FOR_EACH (const struct record *, record, records) {
    fputs(record_index ? ",\n" : "\n", file);
    print_event(file, record, origin);
  }
  fputs("\n]}\n", file);
  close_file(file, path);
}
