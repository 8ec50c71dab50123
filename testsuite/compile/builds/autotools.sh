# AC_OPENMP and libtool work under "heddle env".
# shellcheck shell=bash source=testsuite/compile/builds/parts/project.sh
. "$TOP/testsuite/compile/builds/parts/project.sh"

prepare_build sources
eval "$(heddle env)"
(cd sources && autoreconf -i && ./configure -q --prefix="${PWD%/*}/installed" && make -s install)
rm -r sources
run_installed_project
