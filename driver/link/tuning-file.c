/* After its heading, the file has an entry on each line, and comments:

     code=5be0c1d2a9f01377 sizes=1809000000 plan=2 threads=128  # solver.c:21 */
#include "driver/link/tuning-file.h"

#include "candidates.h"
#include "driver/words.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static struct list words_in(const char *line) {
  struct list words = {0};
  struct list fields =
      split(lower_case(text("%.*s", (int)strcspn(line, "#"), line)), " \t\r");
  FOR_EACH (const char *, field, fields)
    if (*field)
      list_add(&words, field);
  return words;
}

static bool read_hexadecimal(const char *digits, uint64_t *number) {
  char *end = NULL;
  errno = 0;
  if (digits && isxdigit((unsigned char)*digits))
    *number = strtoull(digits, &end, 16);
  return end && !*end && !errno;
}

static bool read_value(const char *word, struct heddle_candidate *candidate) {
  for (size_t i = 0; i < HEDDLE_TUNABLES; i++) {
    const char *digits = after(word, text("%s=", heddle_tunable_names[i]));
    long value = digits ? number_up_to(digits, UINT16_MAX) : -1;
    if (value >= 0) {
      candidate->values[i] = value;
      return true;
    }
  }
  return false;
}

static bool read_entry(struct list words, struct heddle_tuned *entry) {
  bool is_sound =
      words.count >= 2 &&
      read_hexadecimal(after(words.items[0], "code="), &entry->checksum) &&
      read_hexadecimal(after(words.items[1], "sizes="), &entry->size_class);
  for (size_t i = 2; is_sound && i < words.count; i++)
    is_sound = read_value(words.items[i], &entry->candidate);
  return is_sound;
}

struct bytes read_tuning_file(const char *path, struct bytes image) {
  const char *contents = read_file(path).data;
  if (!contents)
    fail("cannot read the tuning file %s: %s", path, strerror(errno));
  if (after(contents, BYTE_ORDER_MARK))
    contents = after(contents, BYTE_ORDER_MARK);
  struct list lines = split(contents, "\n");
  const char *version =
      after(join(words_in(lines.items[0]), " "), HEDDLE_TUNING_HEADING);
  if (!version)
    fail("%s is not a tuning file; 'heddle tune PROGRAM' writes one", path);
  if (number_up_to(version, HEDDLE_TUNING_VERSION) < 1)
    fail("%s is a tuning file of version %s, and this Heddle reads up to %d; "
         "upgrade Heddle, or run 'heddle tune' again",
         path, version, HEDDLE_TUNING_VERSION);
  struct heddle_tuned *entries = allocate(lines.count, sizeof *entries);
  size_t count = 0;
  for (size_t i = 1; i < lines.count; i++) {
    struct list words = words_in(lines.items[i]);
    struct heddle_tuned entry = {0};
    if (!words.count)
      continue;
    if (!read_entry(words, &entry))
      warning("%s:%zu: this entry is damaged, and is passed over", path, i + 1);
    else if (!memmem(image.data, image.size, &entry.checksum,
                     sizeof entry.checksum))
      warning("%s:%zu: no region has this code any more, so the entry is "
              "passed over; run 'heddle tune' again",
              path, i + 1);
    else
      entries[count++] = entry;
  }
  return (struct bytes){(char *)entries, count * sizeof *entries};
}
