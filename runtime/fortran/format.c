/* Steps through a Fortran format as the items of a WRITE come. */
#include "runtime/fortran/edit.h"
#include "runtime/stop.h"

static _Noreturn void reject(const struct format *format) {
  heddle_stop_begin();
  heddle_stop_write_string("the device cannot write with the format ");
  heddle_stop_write(format->characters, format->length);
  heddle_stop_write_string(", at its character ");
  heddle_stop_write_number(format->next);
  heddle_stop_end(HEDDLE_STOP_ERROR, 1);
}

/* Outside strings, blanks and letter case mean nothing. */
static OUT_OF_LINE char peek(struct format *format) {
  while (format->next < format->length &&
         isspace(format->characters[format->next]))
    format->next++;
  if (format->next == format->length)
    reject(format);
  return (char)tolower(format->characters[format->next]);
}

static bool accept(struct format *format, char character) {
  bool is_there = peek(format) == character;
  format->next += is_there;
  return is_there;
}

static OUT_OF_LINE int16_t take_number(struct format *format) {
  int number = ABSENT;
  for (char digit; (digit = peek(format)) >= '0' && digit <= '9';
       format->next++) {
    number = (number == ABSENT ? 0 : number * 10) + digit - '0';
    if (number > INT16_MAX)
      reject(format);
  }
  return (int16_t)number;
}

/* A doubled QUOTE stands for one. */
static void put_string(struct format *format, struct record *record,
                       char quote) {
  while (format->next + 1 < format->length) {
    char character = format->characters[format->next++];
    if (character == quote && format->characters[format->next] != quote)
      return;
    format->next += character == quote;
    heddle_record_reserve(record, 1);
    text_put(&record->text, character);
  }
  reject(format);
}

static void take_edit(struct format *format, char letter) {
  struct edit *edit = &format->edit;
  edit->letter = letter;
  edit->variant = letter != 'e'         ? 0
                  : accept(format, 's') ? 's'
                  : accept(format, 'n') ? 'n'
                                        : 0;
  edit->width = take_number(format);
  edit->digits = (int16_t)(accept(format, '.') ? take_number(format) : ABSENT);
  edit->exponent_digits =
      (int16_t)((letter == 'e' || letter == 'g') && edit->digits != ABSENT &&
                        accept(format, 'e')
                    ? take_number(format)
                    : ABSENT);
  if (edit->width == ABSENT && letter != 'a' && letter != 'l')
    reject(format);
  format->has_data = true;
}

static void open_group(struct format *format, uint16_t start, int16_t repeats) {
  if (format->depth == DEEPEST_GROUP)
    reject(format);
  if (format->depth <= 1)
    format->reversion = format->depth ? start : format->next;
  format->groups[format->depth++] = (struct group){format->next, repeats};
}

/* Returns false where output ends. */
static bool close_group(struct format *format, struct record *record,
                        bool has_item) {
  if (format->depth == 0)
    reject(format);
  struct group *group = &format->groups[format->depth - 1];
  if (format->depth > 1 && group->repeats != ABSENT) {
    if (--group->repeats > 0)
      format->next = group->start;
    else
      format->depth--;
    return true;
  }
  if (format->depth == 1 && !has_item)
    return false;
  /* Going round again must use up items, or it would never end. */
  if (!format->has_data)
    reject(format);
  format->has_data = false;
  format->next = format->depth == 1 ? format->reversion : group->start;
  if (format->depth == 1)
    heddle_record_next_line(record);
  return true;
}

/* T, TL and TR, which cannot go back over what has been put. */
static void tabulate(struct format *format, struct record *record) {
  int column = (int)(record->text.total - record->line_start);
  if (accept(format, 'r'))
    record->skip += take_number(format);
  else if (accept(format, 'l'))
    record->skip -= take_number(format);
  else
    record->skip = take_number(format) - 1 - column;
  if (record->skip < 0)
    reject(format);
}

/* Carries out an edit that takes no item. COUNT came before it. */
static void control(struct format *format, struct record *record, char letter,
                    int count) {
  switch (letter) {
  case ',':
  case ':':
    break;
  case '\'':
  case '"':
    put_string(format, record, letter);
    break;
  case '/':
    while (count-- > 0)
      heddle_record_next_line(record);
    break;
  case '$':
    record->advances = false;
    break;
  case 'p':
    format->edit.scale = (int8_t)count;
    break;
  case 's':
    format->edit.shows_plus = accept(format, 'p');
    accept(format, 's');
    break;
  case 't':
    tabulate(format, record);
    break;
  case 'x':
    record->skip += count;
    break;
  default:
    reject(format);
  }
}

OUT_OF_LINE void heddle_format_advance(struct format *format,
                                       struct record *record, bool has_item) {
  static const char data_letters[] = "abdefgiloz";
  while (format->repeats <= 0) {
    uint16_t start = format->next;
    bool is_unlimited = accept(format, '*');
    int sign = accept(format, '-') ? -1 : 1;
    int16_t number = take_number(format);
    int16_t count = (int16_t)(number == ABSENT ? 1 : sign * number);
    char letter = peek(format);
    format->next++;
    if (letter == '(') {
      open_group(format, start, (int16_t)(is_unlimited ? ABSENT : count));
    } else if (letter == ')') {
      if (!close_group(format, record, has_item))
        return;
    } else if (memchr(data_letters, letter, sizeof data_letters - 1)) {
      take_edit(format, letter);
      format->repeats = count;
    } else if (letter == ':' && !has_item) {
      return;
    } else {
      control(format, record, letter, count);
    }
  }
  format->repeats--;
}
