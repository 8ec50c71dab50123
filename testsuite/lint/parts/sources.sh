# shellcheck shell=bash
. "$TOP/testsuite/harness/scenario.sh"
cd "$TOP" || exit

# make_value VARIABLE: its words, one a line.
make_value() {
  make -s -C "$BUILD" --assume-old=Makefile "print-$1"
}

# sources FIND_TEST...: the project's own files, each followed by a NUL.
sources() {
  find .ci bench debian driver emulator examples include libgomp-nvptx plugin policy \
    quickstart runtime support testsuite \
    \( -path testsuite/results -o -path 'testsuite/gcc*' \) -prune -o \
    -type f \( "$@" \) ! -name configured.h -print0
}

LLVM_BINDIR=$(make_value LLVM_BINDIR)
export PATH=$LLVM_BINDIR:$PATH

# tidy OPTION...: checks the files that the input names, from the build tree,
# to which make's flags are relative. The full notes go to a log.
# The analyser's own limit for a function, 225,000, takes four times as long.
tidy() {
  set -- "$@" -Xclang -analyzer-config -Xclang "max-nodes=${ANALYZER_NODES:-25000}"
  (cd "$BUILD" && xargs -0r -P "$(nproc)" -I {} clang-tidy --quiet "$TOP/{}" -- "$@") 2>&1 |
    tee "$TMPDIR/clang-tidy.log" | sed -n '/error: /p'
}
