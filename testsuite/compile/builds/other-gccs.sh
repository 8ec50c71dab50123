# An installation learns to serve each GCC that OTHER_GCCS names, and passes a
# slice of the tests with it.
# shellcheck shell=bash source=testsuite/compile/builds/parts/project.sh
. "$TOP/testsuite/compile/builds/parts/project.sh"

if [[ ! ${OTHER_GCCS-} ]]; then
  echo 'OTHER_GCCS names no compiler; .ci/run shows how to get one'
  exit 77
fi
slice=(execute/{selectors,pointers,requires}
  execute/translation/{classes.cc,fortran.f90,x86.c}
  execute/constructs/{constructs.f90,interop.c} execute/library/{streams.cc,print.f90}
  execute/data/{common-blocks.f90,map-kinds.c,pointers.c}
  execute/sharing/{private-commons.f90,static-objects.cc}
  execute/mapping/{gcc-16.c,objects.cc,optionals.f90,present.c,types.f90}
  execute/loops/{non-rectangular.{cc,f90},transformed.cc} execute/reductions/kinds.f90
  execute/translation/newer-gcc.c
  execute/{concurrent/locality.f90,openacc/{classes.cc,data.c,types.f90}})

make -s -C "$BUILD" install DESTDIR="$PWD/staged"
mv "staged$(make -s -C "$BUILD" print-exec_prefix)" 'tree é'
rm -rf 'tree é/lib/heddle/plugins'
PATH="$PWD/tree é/bin:$PATH"
export XDG_DATA_HOME=$PWD/data
write_program main.c

for compiler in $OTHER_GCCS; do
  export HEDDLE_GCC=$compiler
  refuses 'no plugin yet.*heddle add-gcc' heddle-gcc -fopenmp -c main.c
  heddle add-gcc
  (cd 'tree é' && "$TOP/testsuite/run" -j 1 --only 'O2$\|O2,auto' "${slice[@]}")
  compile_project -O2
  link_project

  # A GPU that cannot reach the host's memory stops a program that requires it.
  if (($(heddle-gcc -dumpversion | cut -d . -f 1) >= 13)); then
    { echo '#pragma omp requires unified_shared_memory' && cat main.c; } >shares.c
    heddle-gcc -fopenmp shares.c -o shares
    stand_in=(env HEDDLE_DEVICE=gpu HEDDLE_TRACE=1 "LD_PRELOAD=$BUILD/testsuite/unit/parts/libcuda.so.1")
    refuses 'requires unified shared memory, but gpu0 cannot' "${stand_in[@]}" ./shares
    STAND_IN_CUDA_PAGEABLE=1 prints 'device=gpu0' "${stand_in[@]}" ./shares
  fi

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
