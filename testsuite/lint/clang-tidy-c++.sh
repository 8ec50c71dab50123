# shellcheck shell=bash source=testsuite/lint/parts/sources.sh
. "$TOP/testsuite/lint/parts/sources.sh"

mapfile -t flags < <(make_value AM_CPPFLAGS && make_value LLVM_CPPFLAGS)
flags+=(-I. -isystem "$(make_value GCC_PLUGIN_DIR)/include")

sources -name '*.cc' ! -path 'testsuite/*' | tidy "${flags[@]}" -std=c++17 -fno-rtti
