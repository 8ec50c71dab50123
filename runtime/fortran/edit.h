/* Fortran's edit descriptors: finding them in a format, and applying them. */
#ifndef HEDDLE_RUNTIME_EDIT_H
#define HEDDLE_RUNTIME_EDIT_H

#include "runtime/c/format.h"

enum { ABSENT = -1, DEEPEST_GROUP = 8 };

/* A data edit descriptor, such as ES12.4E3, and the modes that it is under. */
struct edit {
  char letter;  /* in lower case */
  char variant; /* the second letter of ES and EN, or 0 */
  bool shows_plus;
  int8_t scale;
  int16_t width, digits, exponent_digits;
};

/* A record that is being written. It starts in the statement's own memory, and
   moves to the heap when it outgrows that, so that it is printed in one piece.
 */
struct record {
  struct text text;
  uint32_t line_start;
  int32_t skip; /* columns that become blanks if anything follows */
  bool is_on_heap;
  bool advances;
};

/* A place in a format. */
struct format {
  const char *characters;
  uint16_t length, next, reversion;
  uint8_t depth;
  bool has_data;
  int32_t repeats; /* of the edit, still to come */
  struct edit edit;
  struct group {
    uint16_t start;
    int16_t repeats; /* ABSENT for no limit */
  } groups[DEEPEST_GROUP];
};

/* Comes before the next SIZE characters, or fewer, are put. */
void heddle_record_reserve(struct record *record, size_t size);
void heddle_record_next_line(struct record *record);

/* Carries out the format up to its next data edit, which it leaves in
   format->edit. With no item left, it stops where output ends. */
void heddle_format_advance(struct format *format, struct record *record,
                           bool has_item);

void heddle_edit_integer(struct text *text, struct edit edit, int128 value,
                         int kind);
void heddle_edit_real(struct text *text, struct edit edit, double value,
                      int kind);
void heddle_list_real(struct text *text, double value, int kind);
void heddle_list_complex(struct text *text, double real, double imaginary,
                         int kind);

#endif
