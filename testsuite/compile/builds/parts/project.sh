# shellcheck shell=bash
. "$TOP/testsuite/harness/scenario.sh"
parts=$TOP/testsuite/compile/builds/parts

# compile_project FLAG...
compile_project() {
  set -- -fopenmp -Wno-deprecated-openmp -I"$TOP/testsuite" "$@" -c
  is_silent heddle-gcc "$@" "$parts"/{main.c,sum.cc}
  is_silent heddle-gfortran "$@" -w "$parts/total.f90"
  is_silent heddle-gcc "$@" -fPIC -DNAME=library_count "$parts/counter.c" -o library.o
  is_silent heddle-gcc "$@" -fPIC -DNAME=module_count "$parts/counter.c" -o module.o
}

# link_project FLAG...: with PARTIAL_FLAG for the -r link, and PROGRAM_FLAG for
# the executable. Then runs it.
link_project() {
  rm -f libparts.a && gcc-ar rcs libparts.a sum.o
  is_silent heddle-gcc "${PARTIAL_FLAG:--fuse-ld=bfd}" -r main.o total.o -o partial.o
  set -- -fopenmp -foffload=emulator "$@"
  is_silent heddle-gcc "$@" -shared -Wl,-z,defs library.o -o liblibrary.so
  is_silent heddle-gcc "$@" -shared module.o -o module.so
  is_silent heddle-g++ "$@" "${PROGRAM_FLAG:--pie}" partial.o -L. -lparts \
    -llibrary -ldl -Wl,-rpath,"$PWD" -o program
  prints '^woven! 5$' ./program ./module.so
}

# prepare_build FOLDER: the sources, and the flags that build systems read.
prepare_build() {
  cp -R "$parts" "$1"
  export CFLAGS=-foffload=emulator CXXFLAGS=-foffload=emulator
  export FFLAGS=-foffload=emulator FCFLAGS=-foffload=emulator
  export CPPFLAGS=-I$TOP/testsuite
}

run_installed_project() {
  prints '^woven! 5$' installed/bin/program installed/lib/libmodule.so
}
