# shellcheck shell=bash
# For the shell scenarios in testsuite/compile. Each starts in an empty folder,
# with Heddle's commands on PATH, an empty TMPDIR, and the source and build
# trees in TOP and BUILD.
set -euo pipefail
trap 'echo "$0:$LINENO: failed: $BASH_COMMAND" >&2' ERR

fail() {
  printf '%s:%s: %s\n' "$0" "${BASH_LINENO[-2]}" "$*" >&2
  exit 1
}

# Newer binutils have no gold, so the default linker stands in for it.
GOLD=$(command -v ld.gold >/dev/null && echo gold || echo bfd)
export GOLD

# needs COMMAND: skips the scenario without it. conda-forge lacks some.
needs() {
  command -v "$1" >/dev/null || { echo "there is no $1" && exit 77; }
}

# prints PATTERN COMMAND...: it succeeds, and a line of its output matches.
prints() {
  local output
  output=$("${@:2}" 2>&1) || fail "${*:2} failed: $output"
  grep -qE -e "$1" <<<"$output" || fail "${*:2} did not print /$1/: $output"
}

# is_silent COMMAND...: it succeeds, and prints nothing.
is_silent() {
  local output
  output=$("$@" 2>&1) || fail "$* failed: $output"
  [[ ! $output ]] || fail "$* printed: $output"
}

# refuses PATTERN COMMAND...: it fails, not by a signal, and says PATTERN.
refuses() {
  local output status=0
  output=$("${@:2}" 2>&1) || status=$?
  ((status > 0 && status < 126)) || fail "${*:2} gave status $status: $output"
  grep -qE -e "$1" <<<"$output" || fail "${*:2} did not print /$1/: $output"
}

# offloads COMMAND...: it succeeds, and launches a kernel on the emulator.
offloads() {
  prints '^heddle: .*emulator.* grid=' \
    env HEDDLE_DEVICE=emulator HEDDLE_TRACE=1 "$@"
}

# link_plainly ARGUMENT...: links with GCC alone. A linker that has a sysroot,
# as conda's does, looks for a library's own libraries only under that.
link_plainly() {
  [[ ! $(gcc -print-sysroot) ]] || set -- "$@" "-Wl,-rpath-link,$BUILD/lib/heddle"
  gcc "$@"
}

has_no_temporaries() {
  local found
  found=$(find . -name '.heddle-*' && find "$TMPDIR" -mindepth 1)
  [[ ! $found ]] || fail "left behind: $found"
}

# Writes a program that prints where its one region ran.
write_program() {
  cat >"$1" <<'END'
#include <omp.h>
#include <stdio.h>
int main(void) {
  int on_host = 1;
#pragma omp target map(from : on_host)
  on_host = omp_is_initial_device();
  puts(on_host ? "on the host" : "on the device");
}
END
}
