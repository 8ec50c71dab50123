# A variable that is too large, or has no sensible size, is named.
# shellcheck shell=bash source=testsuite/harness/scenario.sh
. "$TOP/testsuite/harness/scenario.sh"

cat >sizes.f90 <<'END'
program sizes
  interface
    subroutine spoil(p)
      real, pointer :: p(:)
    end
  end interface
  real, pointer :: undefined(:)
  real, allocatable :: large(:)
  allocate (large(merge(30000000, 1, command_argument_count() > 0)))
  call spoil(undefined)
  !$omp target map(undefined, large)
  large(1) = merge(1, 0, associated(undefined))
  !$omp end target
end
END
# What the descriptor of a pointer that was never set might hold.
cat >spoil.c <<'END'
#include <stdlib.h>
void spoil_(long *words) {
  long extent = atol(getenv("EXTENT"));
  long litter[] = {extent ? 4096 : 0, 0, 0, 0, 0, 1, 1, extent};
  for (int i = 0; i < 8; i++)
    words[i] = litter[i];
}
END
gcc -c spoil.c
heddle-gfortran -fopenmp sizes.f90 spoil.o -o sizes
export LD_LIBRARY_PATH=$BUILD/testsuite/unit/parts

EXTENT=0 is_silent ./sizes
for extent in 100 140737488355328; do
  EXTENT=$extent refuses "^heddle: sizes.f90:11: error: 'undefined' is mapped as $((4 * extent)) bytes .* nullify" ./sizes
done
EXTENT=0 refuses "^heddle: sizes.f90:11: error: gpu0 has no room .*'large', with 120000000 bytes" ./sizes large

cat >frame.c <<'END'
__attribute__((noinline)) double helper(int n) {
  double table[ELEMENTS];
  for (int i = 0; i < n; i++)
    table[i] = i;
  return table[n / 2];
}
int main(int count, char **arguments) {
#pragma omp target map(count)
  count = helper(count);
}
END
is_silent heddle-gcc -fopenmp -DELEMENTS=1000 frame.c
prints "^frame.c:8: warning: .* reserves .* the largest is 'table', with 149840\." \
  heddle-gcc -fopenmp -DELEMENTS=18730 frame.c
prints "^frame.c:8: warning: .* allows 512 KiB; the largest is 'table'" \
  heddle-gcc -O2 -fopenmp -DELEMENTS=80000 frame.c

# A team of one thread keeps no large variable on its stack.
sed 's/^__attribute__((noinline))/static/' frame.c >inlined.c
is_silent heddle-gcc -O2 -fopenmp -DELEMENTS=80000 inlined.c
