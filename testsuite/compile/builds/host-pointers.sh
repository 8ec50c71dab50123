# Pointers to functions, and objects, pass between a program and a library.
# shellcheck shell=bash source=testsuite/harness/scenario.sh
. "$TOP/testsuite/harness/scenario.sh"

cat >library.h <<'END'
#pragma omp declare target
struct Law {
  virtual int at(int x) const;
};
int negate(int x);
#pragma omp end declare target
int apply(int (*f)(int), const Law &law);
Law *make_law();
END
cat >library.cc <<'END'
#include "library.h"
int Law::at(int x) const { return x + 1; }
int negate(int x) { return -x; }
Law *make_law() { return new Law; }
int apply(int (*f)(int), const Law &law) {
  int y = 0;
#pragma omp target map(from : y) map(to : law)
  y = law.at(f(5));
  return y;
}
END
cat >main.cc <<'END'
#include "library.h"
#pragma omp declare target
static int triple(int x) { return 3 * x; }
struct Steep : Law {
  int at(int x) const override { return 10 * x; }
};
#pragma omp end declare target
int main() {
  const Law *law = make_law();
  int (*volatile f)(int) = negate, y = 0;
#pragma omp target map(from : y) map(to : law[ : 1])
  y = f(law->at(1));
  return y != -2 || apply(triple, Steep()) != 150 || apply(negate, *law) != -4;
}
END
for flags in -O2 '-O0 -g' '-O2 -fheddle-check' '-O2 -fheddle-jit -no-pie'; do
  read -ra options <<<"-fopenmp -foffload=nvptx,emulator $flags"
  heddle-g++ "${options[@]/-no-pie/-fPIC}" -fPIC -shared library.cc -o liblaws.so
  heddle-g++ "${options[@]}" main.cc -L. -llaws -Wl,-rpath,"$PWD" -o main
  XDG_CACHE_HOME=$PWD HEDDLE_JIT_LAUNCHES=1 offloads ./main
done
