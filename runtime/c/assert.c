/* assert, abort and exit. */
#include "runtime/c/libc.h"
#include "runtime/stop.h"

OUT_OF_LINE _Noreturn void __assert_fail(const char *condition,
                                         const char *file, unsigned line,
                                         const char *function) {
  heddle_stop_begin();
  heddle_stop_write_string(file);
  heddle_stop_write_string(":");
  heddle_stop_write_number(line);
  heddle_stop_write_string(": ");
  if (function) {
    heddle_stop_write_string(function);
    heddle_stop_write_string(": ");
  }
  heddle_stop_write_string("Assertion `");
  heddle_stop_write_string(condition);
  heddle_stop_write_string("' failed.");
  heddle_stop_end(HEDDLE_STOP_ABORT, 0);
}

_Noreturn void abort(void) { heddle_abort(""); }
_Noreturn void exit(int status) { heddle_exit(status, ""); }
_Noreturn void _exit(int status) { exit(status); }
_Noreturn void _Exit(int status) { exit(status); }
_Noreturn void quick_exit(int status) { exit(status); }

_Noreturn void __chk_fail(void) {
  heddle_abort("*** buffer overflow detected ***: terminated");
}
