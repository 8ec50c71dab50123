/* Character intrinsics, for the default kind. Positions count from 1, and 0
   means none. */
#include "runtime/c/arguments.h"
#include "runtime/fortran/array.h"

static uint8_t padded(size_t length, const char *string, size_t i) {
  return i < length ? string[i] : ' ';
}

int _gfortran_compare_string(size_t left_length, const char *left,
                             size_t right_length, const char *right) {
  for (size_t i = 0; i < left_length || i < right_length; i++) {
    uint8_t a = padded(left_length, left, i),
            b = padded(right_length, right, i);
    if (a != b)
      return a < b ? -1 : 1;
  }
  return 0;
}

int _gfortran_compare_string_char4(size_t left_length, const uint32_t *left,
                                   size_t right_length, const uint32_t *right) {
  for (size_t i = 0; i < left_length || i < right_length; i++) {
    uint32_t a = i < left_length ? left[i] : ' ';
    uint32_t b = i < right_length ? right[i] : ' ';
    if (a != b)
      return a < b ? -1 : 1;
  }
  return 0;
}

void _gfortran_concat_string(size_t length, char *result, size_t left_length,
                             const char *left, size_t right_length,
                             const char *right) {
  for (size_t i = 0; i < length; i++)
    result[i] =
        (char)(i < left_length ? left[i]
                               : padded(right_length, right, i - left_length));
}

size_t _gfortran_string_len_trim(size_t length, const char *string) {
  while (length && string[length - 1] == ' ')
    length--;
  return length;
}

/* The caller frees a result only if it is not empty. */
static char *new_string(size_t length, size_t source_length,
                        const char *source) {
  static char empty;
  char *result = length ? heddle_fortran_allocate(length) : &empty;
  _gfortran_concat_string(length, result, source_length, source, 0, "");
  return result;
}

void _gfortran_string_trim(size_t *result_length, char **result, size_t length,
                           const char *string) {
  *result_length = _gfortran_string_len_trim(length, string);
  *result = new_string(*result_length, length, string);
}

void _gfortran_adjustl(char *result, size_t length, const char *string) {
  size_t blanks = 0;
  while (blanks < length && string[blanks] == ' ')
    blanks++;
  _gfortran_concat_string(length, result, length - blanks, string + blanks, 0,
                          "");
}

void _gfortran_adjustr(char *result, size_t length, const char *string) {
  size_t kept = _gfortran_string_len_trim(length, string);
  memmove(result + length - kept, string, kept);
  memset(result, ' ', length - kept);
}

size_t _gfortran_string_index(size_t length, const char *string,
                              size_t part_length, const char *part,
                              int32_t is_backward) {
  for (size_t i = 0; i + part_length <= length; i++) {
    size_t start = is_backward ? length - part_length - i : i;
    if (memcmp(string + start, part, part_length) == 0)
      return start + 1;
  }
  return 0;
}

static size_t find(size_t length, const char *string, size_t set_length,
                   const char *set, bool is_backward, bool is_member) {
  for (size_t i = 0; i < length; i++) {
    size_t at = is_backward ? length - 1 - i : i;
    if ((memchr(set, string[at], set_length) != NULL) == is_member)
      return at + 1;
  }
  return 0;
}

size_t _gfortran_string_scan(size_t length, const char *string,
                             size_t set_length, const char *set,
                             int32_t is_backward) {
  return find(length, string, set_length, set, is_backward, true);
}

size_t _gfortran_string_verify(size_t length, const char *string,
                               size_t set_length, const char *set,
                               int32_t is_backward) {
  return find(length, string, set_length, set, is_backward, false);
}

/* SIGN is 1 for MAX and -1 for MIN. An absent argument is null. */
void _gfortran_string_minmax(size_t *result_length, char **result, int sign,
                             int count, const char *arguments) {
  size_t best_length = 0, longest = 0;
  const char *best = NULL;
  for (int i = 0; i < count; i++) {
    size_t length = take_long(&arguments);
    const char *string = take_pointer(&arguments);
    if (!string)
      continue;
    longest = length > longest ? length : longest;
    if (!best ||
        _gfortran_compare_string(length, string, best_length, best) == sign) {
      best = string;
      best_length = length;
    }
  }
  *result_length = longest;
  *result = new_string(longest, best_length, best);
}

/* A bound is null where the range is open. CASE DEFAULT has neither. */
struct case_range {
  const char *low;
  size_t low_length;
  const char *high;
  size_t high_length;
  int label;
};

int _gfortran_select_string(const struct case_range *cases, int count,
                            const char *string, size_t length) {
  int otherwise = -1;
  for (const struct case_range *c = cases; c < cases + count; c++) {
    if (!c->low && !c->high)
      otherwise = c->label;
    else if ((!c->low || _gfortran_compare_string(c->low_length, c->low, length,
                                                  string) <= 0) &&
             (!c->high || _gfortran_compare_string(
                              length, string, c->high_length, c->high) <= 0))
      return c->label;
  }
  return otherwise;
}
