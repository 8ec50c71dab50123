# A build with no device code is what GCC alone makes.
# shellcheck shell=bash source=testsuite/harness/scenario.sh
. "$TOP/testsuite/harness/scenario.sh"

cat >main.c <<'END'
int main(void) {
  int threads = 0;
#pragma omp parallel reduction(+ : threads)
  threads++;
  return !threads;
}
END
for flags in -O0 '-O2 -g' '-O2 -fopenmp' -static '-shared -fPIC' -c '-r -fopenmp'; do
  read -r -a words <<<"$flags"
  gcc "${words[@]}" main.c -o plain
  is_silent heddle-gcc "${words[@]}" main.c -o wrapped
  cmp plain wrapped
done

[[ $(heddle-gcc --version) == "$(gcc --version)" ]]
prints 'GNU ld' heddle-gcc -Wl,--version
is_silent heddle-gcc main.c -o /dev/null
[[ -c /dev/null ]]
refuses 'no input files' heddle-gcc
refuses 'cannot write nowhere/main: No such' heddle-gcc main.c -o nowhere/main
has_no_temporaries
