# What a link cannot offload gets an error or a warning.
# shellcheck shell=bash source=testsuite/harness/scenario.sh
. "$TOP/testsuite/harness/scenario.sh"

cat >library.c <<'END'
#pragma omp declare target
int factor = 2;
int scale(int x) { return factor * x; }
#pragma omp end declare target
END
cat >caller.c <<'END'
#pragma omp declare target
extern int factor;
int scale(int x);
#pragma omp end declare target
int main(void) {
  int x = 1;
#pragma omp target map(x)
  {
    x += factor;
    x = scale(x);
  }
  return x != 6;
}
END
heddle-gcc -fopenmp -fPIC -c library.c caller.c
gcc -fPIC -shared library.c -o libscale.so
for linker in bfd "$GOLD" lld mold; do
  refuses "caller.c:9:.*variable 'factor'.*no device definition" \
    heddle-gcc -fuse-ld="$linker" -fopenmp caller.o -L. -lscale
  refuses "caller.c:10:.*function 'scale'.*no device definition" \
    heddle-gcc -fuse-ld="$linker" -fopenmp -shared caller.o -L. -lscale
  refuses 'cannot be linked with -static' \
    heddle-gcc -fuse-ld="$linker" -fopenmp -static caller.o library.o
done
refuses 'cannot be linked with -static' heddle-gcc -fopenmp -static-pie caller.o library.o
refuses 'static libgomp' heddle-gcc caller.o library.o -Wl,-Bstatic -lgomp -Wl,-Bdynamic
refuses 'static libgomp' heddle-gcc caller.o library.o \
  -Wl,-Bstatic,--push-state,-Bdynamic,--pop-state -lgomp -Wl,-Bdynamic
objcopy --remove-section .heddle.ir caller.o stripped.o
refuses 'device code of a.out has been lost' heddle-gcc -fopenmp stripped.o -L. -lscale
[[ ! -e a.out ]]
is_silent heddle-gcc -fopenmp -static -foffload=disable -Wl,--no-warnings caller.o library.o
./a.out

# Only a library that the linker takes is judged: not the output's older self,
# nor one that an archive stands before.
write_program main.c
gcc -fopenmp -foffload=disable -fPIC -shared main.c -o libmain.so
heddle-gcc -fopenmp -foffload=emulator -fPIC -c main.c
mkdir archives && ar rc libmain.a main.o && cp libmain.a archives
prints 'libmain.so has target regions that Heddle did not' heddle-gcc -fopenmp -L. -lmain
is_silent heddle-gcc -fopenmp -L. -Wl,-Bstatic -lmain -Wl,-Bdynamic
is_silent heddle-gcc -fopenmp -Larchives -L. -lmain
offloads ./a.out
is_silent heddle-gcc -fopenmp -shared main.o -o libmain.so

cat >acc.c <<'END'
#include <openacc.h>
int acc_sum(void) {
  int sum = 0;
#pragma acc parallel loop reduction(+ : sum)
  for (int i = 0; i < 100; i++)
    sum += acc_on_device(acc_device_host) ? i : 0;
  return sum;
}
END
cat >both.c <<'END'
#include <omp.h>
int acc_sum(void);
int main(void) {
  int before = acc_sum(), on_host = 1;
#pragma omp target map(from : on_host)
  on_host = omp_is_initial_device();
  return on_host || before != 4950 || acc_sum() != 4950;
}
END
heddle-gcc -fopenmp -foffload=emulator -c both.c
for compiler in gcc 'heddle-gcc -foffload=disable'; do
  $compiler -O2 -fopenacc -c acc.c
  prints 'warning: a.out has OpenACC regions that Heddle did not compile' \
    heddle-gcc -fopenacc -fopenmp both.o acc.o
  offloads ./a.out
done
has_no_temporaries
