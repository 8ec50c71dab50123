# Meson's dependency('openmp') works, through ccache, and so does what it installs.
# shellcheck shell=bash source=testsuite/compile/builds/parts/project.sh
. "$TOP/testsuite/compile/builds/parts/project.sh"

prepare_build sources
export CCACHE_DIR=$PWD/cache
CC='ccache heddle-gcc' CXX=heddle-g++ FC=heddle-gfortran \
  meson setup build sources --prefix="$PWD/installed" --libdir=lib
meson install -C build
rm -r build
run_installed_project
