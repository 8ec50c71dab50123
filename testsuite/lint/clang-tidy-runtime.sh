# shellcheck shell=bash source=testsuite/lint/parts/sources.sh
. "$TOP/testsuite/lint/parts/sources.sh"

mapfile -t flags < <(make_value RUNTIME_FLAGS)

sources -name '*.c' -path 'runtime/*' | tidy "${flags[@]}"
