# Device code comes from the members of an archive that the link uses.
# shellcheck shell=bash source=testsuite/harness/scenario.sh
. "$TOP/testsuite/harness/scenario.sh"

parts=$TOP/testsuite/execute/link/parts
cat >unused.c <<'END'
void undefined_everywhere(void);
void unused(void) {
#pragma omp target
  undefined_everywhere();
}
END
heddle-gcc -fopenmp -O2 -I"$TOP/testsuite" -c "$parts/library.c" unused.c \
  "$parts/../two-files.c"
ar rcs libparts.a library.o unused.o
is_silent heddle-gcc -fopenmp -foffload=nvptx,emulator two-files.o -L. -lparts
offloads ./a.out
