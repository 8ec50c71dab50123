# An installation learns to serve each GCC that OTHER_GCCS names, and passes a
# slice of the tests with it.
# shellcheck shell=bash source=testsuite/compile/builds/parts/project.sh
. "$TOP/testsuite/compile/builds/parts/project.sh"

if [[ ! ${OTHER_GCCS-} ]]; then
  echo 'OTHER_GCCS names no compiler; .ci/run shows how to get one'
  exit 77
fi
slice=(execute/translation/{classes.cc,fortran.f90}
  execute/{constructs/constructs.f90,data/map-kinds.c,sharing/static-objects.cc}
  execute/{data/{common-blocks.f90,pointers.c},sharing/private-commons.f90}
  execute/mapping/{objects.cc,optionals.f90,present.c,types.f90}
  execute/loops/non-rectangular.{cc,f90}
  execute/{concurrent/locality.f90,openacc/{classes.cc,data.c,types.f90}})

make -s -C "$BUILD" install DESTDIR="$PWD/staged"
mv "staged$(make -s -C "$BUILD" print-exec_prefix)" 'tree é'
rm -rf 'tree é/lib/heddle/plugins'
PATH="$PWD/tree é/bin:$PATH"
export XDG_DATA_HOME=$PWD/data
write_program main.c
cat >variant.c <<'END'
// kind(nohost) is for any device.
static int off_host(void) { return 0; }
#pragma omp declare variant(off_host) \
    match(device = {kind (nohost)})
static int base(void) { return 1; }
int main(void) {
  int status;
#pragma omp target map(from : status)
  status = base();
  return status;
}
END

for compiler in $OTHER_GCCS; do
  export HEDDLE_GCC=$compiler
  refuses 'no plugin yet.*heddle add-gcc' heddle-gcc -fopenmp -c main.c
  heddle add-gcc
  (cd 'tree é' && "$TOP/testsuite/run" -j 1 --only 'O2$\|O2,auto' "${slice[@]}")
  compile_project -O2
  link_project

  # The device gets its own variant, or else the user is told, once.
  heddle-gcc -fopenmp -foffload=emulator variant.c -o variant 2>messages
  ./variant || [[ $(grep 'warning:' messages) == variant.c:4:*'the host alone'* &&
    $(grep -c 'warning:' messages) == 1 ]]

  # A program with no regions of its own does not keep a library from offloading.
  heddle-gcc -fopenmp -foffload=emulator -fPIC -shared main.c -o libmain.so
  heddle-gcc -fopenmp -L. -lmain -Wl,-rpath,"$PWD" -o thin
  offloads ./thin

  # The first GCC is still served, and takes the other's objects.
  heddle-gcc -fopenmp -foffload=emulator -c main.c
  unset HEDDLE_GCC
  heddle-gcc -fopenmp main.o -o mixed
  offloads ./mixed
done
has_no_temporaries
