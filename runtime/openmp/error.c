/* The error directive at execution time, in libgomp's words. */
#include "runtime/openmp/openmp.h"
#include "runtime/stop.h"

int printf(const char *format, const char *arguments);

/* LENGTH is -1 for a string that ends in a NUL. */
OUT_OF_LINE void GOMP_warning(const char *message, size_t length) {
  struct {
    const char *separator;
    int length;
    const char *message;
  } arguments = {message ? ": " : "", (int)length, message ? message : ""};
  printf("\nlibgomp: error directive encountered%s%.*s\n",
         (const char *)&arguments);
}

OUT_OF_LINE _Noreturn void GOMP_error(const char *message, size_t length) {
  heddle_stop_begin();
  heddle_stop_write_string(
      "\nlibgomp: fatal error: error directive encountered");
  if (message) {
    heddle_stop_write_string(": ");
    heddle_stop_write(message, length);
  }
  heddle_stop_end(HEDDLE_STOP_EXIT, 1);
}
