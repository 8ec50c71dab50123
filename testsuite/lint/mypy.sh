# shellcheck shell=bash source=testsuite/lint/parts/sources.sh
. "$TOP/testsuite/lint/parts/sources.sh"

sources -name '*.py' | xargs -0 mypy --strict --cache-dir="$TMPDIR/mypy"
