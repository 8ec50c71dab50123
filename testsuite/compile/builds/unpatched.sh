# Where the plugin may not patch GCC, a selector that needs that is an error,
# however it is written. The others still match the device.
# shellcheck shell=bash source=testsuite/harness/scenario.sh
. "$TOP/testsuite/harness/scenario.sh"

cat >strict.c <<'END'
#include <errno.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>
int mprotect(void *start, size_t size, int access) {
  if (access & PROT_WRITE && access & PROT_EXEC)
    return errno = EACCES, -1;
  return syscall(SYS_mprotect, start, size, access);
}
END
gcc -shared -fPIC strict.c -o strict.so
strictly() { LD_PRELOAD=$PWD/strict.so "$@" -fopenmp -foffload=emulator; }

cat >arch.c <<'END'
#define WHERE nohost
int one(void) { return 1; }
#pragma omp declare variant(one) match(device = { \
                                       arch(nvptx)})
int zero(void) { return 0; }
int main(void) {
  int found = 0;
#pragma omp target map(found)
  found = zero();
  return found != 1;
}
END
strictly heddle-gcc arch.c
offloads ./a.out
refuses 'must read the source.*system forbids' strictly heddle-gcc -x c - <arch.c

sed 's/arch(nvptx)/kind(WHERE)/' arch.c >kind.c
refuses 'kind.c:4:.*might match the host alone.*system forbids' strictly heddle-gcc kind.c
heddle-gcc -fopenmp -foffload=emulator kind.c
offloads ./a.out

cat >kind.f90 <<'END'
module choices
contains
  integer function one()
    one = 1
  end function
  integer function zero()
    !$omp declare variant(one) match(device = { &
    !$omp& KIND(nohost)})
    !$omp declare target
    zero = 0
  end function
end module
END
refuses 'kind.f90:8:' strictly heddle-gfortran -c kind.f90

if (($(heddle-gcc -dumpversion | cut -d . -f 1) >= 15)); then
  sed '/omp target/d; s/(device/(target_device/' arch.c >host.c
  refuses 'host.c:3:.*target_device.*would match the host alone' strictly heddle-gcc host.c
fi
