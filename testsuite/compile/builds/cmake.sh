# CMake's find_package(OpenMP) works, and so does what it installs.
# shellcheck shell=bash source=testsuite/compile/builds/parts/project.sh
. "$TOP/testsuite/compile/builds/parts/project.sh"

prepare_build 'sources é'
CC=heddle-gcc CXX=heddle-g++ FC=heddle-gfortran \
  prints 'Found OpenMP: TRUE' cmake -S 'sources é' -B 'build é' \
  -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX="$PWD/installed"
cmake --build 'build é' --target install
rm -r 'build é'
run_installed_project
