/* PRINT and WRITE, to standard output or to a character variable. */
#include "runtime/fortran/array.h"
#include "runtime/fortran/edit.h"
#include "runtime/stop.h"

enum { ERROR_UNIT = 0, OUTPUT_UNIT = 6 };

/* Which parts of a statement are set. */
enum {
  HAS_ERR = 1 << 2,
  HAS_IOSTAT = 1 << 5,
  HAS_IOMSG = 1 << 6,
  IS_LIST_DIRECTED = 1 << 7,
  HAS_FORMAT = 1 << 12,
  HAS_ADVANCE = 1 << 13,
  HAS_INTERNAL_UNIT = 1 << 14,
  IS_FORTRAN_2003 = 1 << 25,
  HAS_DEC_EXTENSIONS = 1 << 27,
  SUPPORTED = HAS_ERR | HAS_IOSTAT | HAS_IOMSG | IS_LIST_DIRECTED | HAS_FORMAT |
              HAS_ADVANCE | HAS_INTERNAL_UNIT | IS_FORTRAN_2003 |
              HAS_DEC_EXTENSIONS
};

enum {
  STATEMENT_BYTES = 528,
  FIRST_RECORD_BYTES = 256,
  /* A real's digits before the point, its sign, point and exponent. */
  NUMBER_BYTES = 320,
  LIST_ITEM_BYTES = 64
};

/* libgfortran's st_parameter_dt, which the caller keeps on its stack. */
struct statement {
  int32_t flags, unit;
  const char *file;
  int32_t line;
  size_t iomsg_length;
  char *iomsg;
  int32_t *iostat;
  int64_t record_number, *size, *iolength;
  const struct array *internal_array;
  const char *format_characters;
  size_t format_length;
  size_t advance_length;
  const char *advance;
  char *internal_unit;
  size_t internal_length;
  /* The rest is specifiers that we refuse, and room for the library. */
  struct record record;
  struct format format;
  bool follows_character;
  char first_bytes[FIRST_RECORD_BYTES + 1];
};

_Static_assert(sizeof(struct statement) <= STATEMENT_BYTES,
               "the caller's room");

static OUT_OF_LINE _Noreturn void refuse(const struct statement *statement,
                                         const char *reason) {
  heddle_stop_begin();
  heddle_stop_write_string(statement->file);
  heddle_stop_write_string(":");
  heddle_stop_write_number(statement->line);
  heddle_stop_write_string(": ");
  heddle_stop_write_string(reason);
  heddle_stop_end(HEDDLE_STOP_ERROR, 1);
}

/* With no room on the heap, the record is printed in pieces. */
OUT_OF_LINE void heddle_record_reserve(struct record *record, size_t size) {
  struct text *text = &record->text;
  size_t needed = text->used + record->skip + size;
  char *bytes = text->is_printed && needed > text->capacity
                    ? malloc(2 * needed + 1)
                    : NULL;
  if (bytes) {
    memcpy(bytes, text->bytes, text->used);
    if (record->is_on_heap)
      free(text->bytes);
    text->bytes = bytes;
    text->capacity = 2 * needed;
    record->is_on_heap = true;
  }
  heddle_text_repeat(text, ' ', record->skip);
  record->skip = 0;
}

OUT_OF_LINE void heddle_record_next_line(struct record *record) {
  if (!record->text.is_printed)
    heddle_fail("a WRITE to a character variable has more than one record");
  record->skip = 0;
  heddle_record_reserve(record, 1);
  text_put(&record->text, '\n');
  record->line_start = (uint32_t)record->text.total;
}

OUT_OF_LINE void _gfortran_st_write(struct statement *statement) {
  int32_t flags = statement->flags;
  bool is_internal = flags & HAS_INTERNAL_UNIT;
  if (flags & ~SUPPORTED || !(flags & (IS_LIST_DIRECTED | HAS_FORMAT)))
    refuse(statement, "the device has only list-directed and formatted WRITE, "
                      "with ADVANCE, IOSTAT, IOMSG and ERR");
  if (is_internal
          ? statement->internal_array != NULL
          : statement->unit != OUTPUT_UNIT && statement->unit != ERROR_UNIT)
    refuse(statement, "the device writes only to standard output, standard "
                      "error and scalar character variables");
  statement->record = (struct record){
      .text = {.bytes = is_internal ? statement->internal_unit
                                    : statement->first_bytes,
               .capacity = is_internal ? statement->internal_length
                                       : FIRST_RECORD_BYTES,
               .is_printed = !is_internal},
      .advances =
          !(flags & HAS_ADVANCE) || tolower(*statement->advance) != 'n'};
  statement->follows_character = false;
  if (flags & HAS_FORMAT)
    statement->format = (struct format){
        .characters = statement->format_characters,
        .length = (uint16_t)smaller(statement->format_length, UINT16_MAX)};
}

OUT_OF_LINE void _gfortran_st_write_done(struct statement *statement) {
  enum { END_OF_RECORD = -2 };
  struct record *record = &statement->record;
  struct text *text = &record->text;
  if (statement->flags & HAS_FORMAT)
    heddle_format_advance(&statement->format, record, false);
  bool overflows = !text->is_printed && text->total > text->capacity;
  if (statement->flags & HAS_IOSTAT)
    *statement->iostat = overflows ? END_OF_RECORD : 0;
  else if (overflows)
    refuse(statement, "End of record");
  if (!text->is_printed) {
    memset(text->bytes + text->used, ' ', text->capacity - text->used);
    return;
  }
  if (record->advances)
    heddle_record_next_line(record);
  heddle_record_reserve(record, 0);
  heddle_text_print(text);
  if (record->is_on_heap)
    free(text->bytes);
}

/* Gives the edit for an item of up to SIZE characters, which must be one of the
   LETTERS, and makes room for it. */
static OUT_OF_LINE struct edit next_edit(struct statement *statement,
                                         const char *letters, size_t size) {
  heddle_format_advance(&statement->format, &statement->record, true);
  struct edit edit = statement->format.edit;
  if (!strchr(letters, edit.letter))
    refuse(statement, "an item's type does not suit its edit descriptor");
  heddle_record_reserve(&statement->record, edit.width > 0
                                                ? (size_t)edit.width
                                                : size + edit.digits + 1);
  return edit;
}

/* Begins an item of up to SIZE characters, if the statement has no format. */
static OUT_OF_LINE bool begin_list_item(struct statement *statement,
                                        size_t size, bool is_character) {
  if (statement->flags & HAS_FORMAT)
    return false;
  statement->record.skip = !(is_character && statement->follows_character);
  statement->follows_character = is_character;
  heddle_record_reserve(&statement->record, size);
  return true;
}

static int128 load_integer(const void *value, int kind) {
  return kind == sizeof(int128) ? *(const int128 *)value
                                : heddle_load_integer(value, kind);
}

static double load_real(const struct statement *statement, const void *value,
                        int kind) {
  if (kind > (int)sizeof(double))
    refuse(statement, "the device has reals of kinds 4 and 8 only");
  return kind == sizeof(float) ? *(const float *)value : *(const double *)value;
}

OUT_OF_LINE void _gfortran_transfer_integer_write(struct statement *statement,
                                                  const void *value, int kind) {
  int16_t list_width = kind == 1   ? 4
                       : kind == 2 ? 6
                       : kind == 4 ? 11
                       : kind == 8 ? 20
                                   : 40;
  struct edit edit = begin_list_item(statement, list_width, false)
                         ? (struct edit){.width = list_width, .digits = ABSENT}
                         : next_edit(statement, "ibozg", 8L * kind);
  heddle_edit_integer(&statement->record.text, edit, load_integer(value, kind),
                      kind);
}

OUT_OF_LINE void _gfortran_transfer_logical_write(struct statement *statement,
                                                  const void *value, int kind) {
  struct text *text = &statement->record.text;
  if (!begin_list_item(statement, 1, false))
    heddle_text_repeat(text, ' ', next_edit(statement, "lg", 1).width - 1);
  text_put(text, load_integer(value, kind) ? 'T' : 'F');
}

OUT_OF_LINE void _gfortran_transfer_character_write(struct statement *statement,
                                                    const char *string,
                                                    size_t length) {
  struct text *text = &statement->record.text;
  int width = begin_list_item(statement, length, true)
                  ? 0
                  : next_edit(statement, "ag", length).width;
  heddle_text_repeat(text, ' ', width - (int64_t)length);
  heddle_text_write(text, string, width > 0 ? smaller(length, width) : length);
}

OUT_OF_LINE void _gfortran_transfer_real_write(struct statement *statement,
                                               const void *value, int kind) {
  struct text *text = &statement->record.text;
  double number = load_real(statement, value, kind);
  if (begin_list_item(statement, LIST_ITEM_BYTES, false)) {
    heddle_list_real(text, number, kind);
    return;
  }
  struct edit edit = next_edit(statement, "defgboz", NUMBER_BYTES);
  if (edit.letter == 'b' || edit.letter == 'o' || edit.letter == 'z')
    heddle_edit_integer(text, edit, load_integer(value, kind), kind);
  else
    heddle_edit_real(text, edit, number, kind);
}

OUT_OF_LINE void _gfortran_transfer_complex_write(struct statement *statement,
                                                  const char *value, int kind) {
  if (begin_list_item(statement, LIST_ITEM_BYTES, false)) {
    heddle_list_complex(&statement->record.text,
                        load_real(statement, value, kind),
                        load_real(statement, value + kind, kind), kind);
    return;
  }
  _gfortran_transfer_real_write(statement, value, kind);
  _gfortran_transfer_real_write(statement, value + kind, kind);
}

OUT_OF_LINE void _gfortran_transfer_array_write(struct statement *statement,
                                                const struct array *array,
                                                int kind, size_t length) {
  int64_t count = element_count(array);
  for (int64_t n = 0; n < count; n++) {
    const char *value = element(array, n);
    if (array->type == INTEGER)
      _gfortran_transfer_integer_write(statement, value, kind);
    else if (array->type == LOGICAL)
      _gfortran_transfer_logical_write(statement, value, kind);
    else if (array->type == REAL)
      _gfortran_transfer_real_write(statement, value, kind);
    else if (array->type == COMPLEX)
      _gfortran_transfer_complex_write(statement, value, kind);
    else if (array->type == CHARACTER && kind == 1)
      _gfortran_transfer_character_write(statement, value, length);
    else
      refuse(statement, "the device cannot write an array of this type");
  }
}

/* The device's output appears when its region ends, and no sooner. */
void _gfortran_st_flush(const void *statement UNUSED) {}
void _gfortran_flush_i4(const int32_t *unit UNUSED) {}
