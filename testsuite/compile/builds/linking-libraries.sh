# However a shared library is named, built or changed, device code that uses it
# is right or says what to do.
# shellcheck shell=bash source=testsuite/harness/scenario.sh
. "$TOP/testsuite/harness/scenario.sh"

parts=$TOP/testsuite/compile/builds/parts/libraries
flags=(-O2 -fopenmp -foffload=emulator -I"$parts" -I"$TOP/testsuite")
compile() { heddle-gcc "${flags[@]}" "$@"; }
library() { compile -fPIC -shared "$@"; }
export HEDDLE_DEVICE=emulator LD_LIBRARY_PATH=$PWD

cat >user.c <<'END'
#include "bottom.h"
#include "check.h"
int main(void) {
  factor = 4;
#pragma omp target update to(factor)
#pragma omp target
  CHECK_EQ(scale(3) + next_ticket(), 13);
  CHECK_EQ(ticket_in_bottom(), 2);
}
END
compile -c user.c
mkdir 'a folder'
library "$parts/bottom.c" -Wl,-soname,libbottom.so.1,--gc-sections -s -o libbottom.so.1
strip --strip-all --remove-section=.heddle.ir libbottom.so.1
cp libbottom.so.1 'a folder/libbottom.so'
echo "user.o -L'a folder' -lbottom" >arguments
for inputs in '@arguments' '-no-pie user.o libbottom.so.1' \
  "-fuse-ld=$GOLD user.o -L. -l:libbottom.so.1" '-fuse-ld=lld @arguments' \
  '-fuse-ld=mold @arguments'; do
  # shellcheck disable=SC2086 # Each has several arguments.
  compile $inputs -o user
  offloads ./user
done

# Only the device calls this one, so --as-needed finds no use for the library.
cat >variant.c <<'END'
#include "bottom.h"
#include "check.h"
#pragma omp declare variant(scale) match(device = {kind(nohost)})
static int on_host(int x) { return x; }
int main(void) {
#pragma omp target
  CHECK_EQ(on_host(3), 6);
}
END
compile variant.c -Wl,--as-needed libbottom.so.1 -o variant
offloads ./variant

# A program that copied a function must be linked again. One that uses only
# variables need not.
cat >reader.c <<'END'
#include "bottom.h"
#include "check.h"
int main(void) {
#pragma omp target
  CHECK_EQ(factor + primes[factor], 7);
}
END
compile reader.c libbottom.so.1 -o reader
library "$parts/bottom.c" -DOFFSET=1 -Wl,-soname,libbottom.so.1 -o libbottom.so.1
refuses 'device code of libbottom.so.1 has changed.*link ./user again' ./user
offloads ./reader
gcc -fPIC -shared -fopenmp -foffload=disable "$parts/bottom.c" -o libbottom.so.1
refuses "uses the variable '(factor|primes)' on the device, but no" ./reader

cat >weigh.f90 <<'END'
program weigh
  use kinds
  integer :: i = 1
  !$omp target map(i)
  i = weight(i)
  !$omp end target
  if (i /= 1) stop 1
contains
  integer function weight(i)
    !$omp declare target
    weight = weights(i)
  end function
end program
END
heddle-gfortran "${flags[@]}" -cpp -fPIC -shared "$parts/kinds.f90" -o libkinds.so
heddle-gfortran "${flags[@]}" weigh.f90 libkinds.so -o weigh
offloads ./weigh
gfortran -cpp -DFIRST_WEIGHT=3 -fPIC -shared "$parts/kinds.f90" -o libkinds.so
refuses "constant '__kinds_MOD_weights' has changed.*link ./weigh again" ./weigh

# A library may leave a function to the program, if Heddle links that.
cat >caller.c <<'END'
int hook(int x);
int call_hook(int x) {
#pragma omp target map(x)
  x = hook(x);
  return x;
}
END
cat >hook.c <<'END'
int hook(int x) { return x + 1; }
#pragma omp declare target to(hook)
END
echo 'int call_hook(int); int main(void) { return call_hook(1) != 2; }' >main.c
library caller.c -o libcaller.so
library hook.c -o libhook.so
heddle-gcc main.c libcaller.so libhook.so -o joined
offloads ./joined
link_plainly main.c libcaller.so libhook.so -o plain
refuses "called 'hook', which has no device definition in this region's" ./plain
refuses "caller.c:4:.*function 'hook' has no device definition" \
  heddle-gcc main.c hook.c libcaller.so

# The same object in two libraries has two sets of hidden variables, and a
# library's constructor may use the device before the program is registered.
cat >twice.c <<'END'
#pragma omp declare target
static int calls;
__attribute__((visibility("hidden"))) int bump(void) { return ++calls; }
#pragma omp end declare target
END
cat >front.c <<'END'
int bump(void);
#pragma omp declare target
int NAME(void) { return bump(); }
#pragma omp end declare target
__attribute__((constructor)) static void start(void) {
#pragma omp target
  bump();
}
END
cat >both.c <<'END'
#include "check.h"
int left(void), right(void);
int main(void) {
#pragma omp target
  {
    CHECK_EQ(left(), 2);
    CHECK_EQ(left(), 3);
    CHECK_EQ(right(), 2);
  }
}
END
compile -fPIC -c twice.c
library twice.o front.c -DNAME=left -o libleft.so
library twice.o front.c -DNAME=right -Wl,-Bsymbolic -o libright.so
compile both.c libleft.so libright.so -o both
offloads ./both

# Unless one link sees both of these, a GPU could not make the call.
cat >apply.c <<'END'
int apply(int (**function)(void)) {
  int result;
#pragma omp target is_device_ptr(function) map(from : result)
  result = (*function)();
  return result;
}
END
cat >opener.c <<'END'
#include <dlfcn.h>
#include <omp.h>
static int one(void) { return 1; }
#pragma omp declare target to(one)
int main(void) {
  int (**function)(void) = omp_target_alloc(sizeof *function, 0);
#pragma omp target is_device_ptr(function)
  *function = one;
  int (*apply)(void *) = dlsym(dlopen("libapply.so", RTLD_NOW), "apply");
  return apply(function) != 1;
}
END
library apply.c -o libapply.so
compile opener.c -ldl -o opener
refuses 'apply.c:4:.*a function of another executable or library' ./opener
compile opener.c -ldl -Wl,--no-as-needed libapply.so -o opener
offloads ./opener
has_no_temporaries
