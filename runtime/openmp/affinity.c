/* The affinity format routines. Threads are not bound, and the device has no
   host name or processes, so those fields are "undefined". */
#include "runtime/c/format.h"
#include "runtime/openmp/openmp.h"

struct string {
  const char *bytes;
  size_t length;
};

#define LITERAL(text) {text, sizeof(text) - 1}

static struct string current = LITERAL("level %L thread %n");
static char *current_storage;

enum { NUMBERS = 6 };

/* The first NUMBERS fields have the values in a struct position. */
static const struct field {
  char letter;
  struct string name;
} fields[] = {
    {'t', LITERAL("{team_num}")},      {'T', LITERAL("{num_teams}")},
    {'L', LITERAL("{nesting_level}")}, {'n', LITERAL("{thread_num}")},
    {'N', LITERAL("{num_threads}")},   {'a', LITERAL("{ancestor_tnum}")}};

struct position {
  int32_t numbers[NUMBERS];
};

int32_t omp_get_ancestor_thread_num(int32_t level);

INLINE struct position position(void) {
  const struct self *self = heddle_self();
  int32_t level = (int32_t)self->region.level;
  return (struct position){{(int32_t)self->team_number,
                            (int32_t)self->team_count, level,
                            (int32_t)own_number(), (int32_t)thread_count(),
                            omp_get_ancestor_thread_num(level - 1)}};
}

static bool skip(struct string *rest, const char *bytes, size_t length) {
  if (rest->length < length || memcmp(rest->bytes, bytes, length) != 0)
    return false;
  *rest = (struct string){rest->bytes + length, rest->length - length};
  return true;
}

static char take(struct string *rest) {
  rest->length--;
  return *rest->bytes++;
}

/* Returns NUMBERS for a field that has no value here. */
static int take_field(struct string *rest) {
  for (int i = 0; i < NUMBERS; i++)
    if (skip(rest, &fields[i].letter, 1) ||
        skip(rest, fields[i].name.bytes, fields[i].name.length))
      return i;
  if (rest->length && take(rest) == '{')
    while (rest->length && take(rest) != '}')
      continue;
  return NUMBERS;
}

/* REST follows a percent sign: [[[0].]WIDTH]FIELD. */
static void expand_field(struct text *text, struct string *rest,
                         const struct position *position) {
  bool has_zeros = skip(rest, "0", 1);
  bool on_right = skip(rest, ".", 1);
  int32_t width = 0;
  while (rest->length && *rest->bytes >= '0' && *rest->bytes <= '9')
    width = width % 100000 * 10 + (take(rest) - '0');
  int field = take_field(rest);
  int32_t arguments[] = {on_right ? width : -width,
                         field < NUMBERS ? position->numbers[field] : 0};
  if (field < NUMBERS) {
    heddle_format(text, has_zeros ? "%0*d" : "%*d", (const char *)arguments);
    return;
  }
  static const struct string undefined = LITERAL("undefined");
  int64_t padding = width - (int64_t)undefined.length;
  heddle_text_repeat(text, ' ', on_right ? padding : 0);
  heddle_text_write(text, undefined.bytes, undefined.length);
  heddle_text_repeat(text, ' ', on_right ? 0 : padding);
}

static OUT_OF_LINE void expand(struct text *text, struct string format,
                               struct position position) {
  if (!format.length)
    format = current;
  while (format.length) {
    char character = take(&format);
    if (character != '%' || skip(&format, "%", 1))
      text_put(text, character);
    else
      expand_field(text, &format, &position);
  }
}

static OUT_OF_LINE void display(struct string format,
                                struct position position) {
  char line[LINE_BYTES + 1];
  struct text text = {
      .bytes = line, .capacity = LINE_BYTES, .is_printed = true};
  expand(&text, format, position);
  text_put(&text, '\n');
  heddle_text_print(&text);
}

static struct string c_string(const char *bytes) {
  return (struct string){bytes, bytes ? strlen(bytes) : 0};
}

static struct text c_buffer(char *bytes, size_t size) {
  return (struct text){.bytes = bytes, .capacity = size ? size - 1 : 0};
}

static size_t end_with_nul(const struct text *text, size_t size) {
  if (size)
    text->bytes[text->used] = '\0';
  return text->total;
}

static int32_t end_with_blanks(const struct text *text) {
  memset(text->bytes + text->used, ' ', text->capacity - text->used);
  return (int32_t)text->total;
}

void omp_set_affinity_format_(const char *format, size_t length) {
  free(current_storage);
  current_storage = heddle_construct_memory(1, length + 1);
  current = (struct string){memcpy(current_storage, format, length), length};
}

void omp_set_affinity_format(const char *format) {
  omp_set_affinity_format_(format, strlen(format));
}

size_t omp_get_affinity_format(char *buffer, size_t size) {
  struct text text = c_buffer(buffer, size);
  heddle_text_write(&text, current.bytes, current.length);
  return end_with_nul(&text, size);
}

int32_t omp_get_affinity_format_(char *buffer, size_t size) {
  struct text text = {.bytes = buffer, .capacity = size};
  heddle_text_write(&text, current.bytes, current.length);
  return end_with_blanks(&text);
}

void omp_display_affinity(const char *format) {
  display(c_string(format), position());
}

void omp_display_affinity_(const char *format, size_t length) {
  display((struct string){format, length}, position());
}

size_t omp_capture_affinity(char *buffer, size_t size, const char *format) {
  struct text text = c_buffer(buffer, size);
  expand(&text, c_string(format), position());
  return end_with_nul(&text, size);
}

int32_t omp_capture_affinity_(char *buffer, const char *format, size_t size,
                              size_t length) {
  struct text text = {.bytes = buffer, .capacity = size};
  expand(&text, (struct string){format, length}, position());
  return end_with_blanks(&text);
}
