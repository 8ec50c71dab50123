# shellcheck shell=bash source=testsuite/lint/parts/sources.sh
. "$TOP/testsuite/lint/parts/sources.sh"

sources -name '*.[ch]' -o -name '*.cc' -o -name '*.cu' |
  xargs -0 clang-format --dry-run -Werror
