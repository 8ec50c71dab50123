# "heddle env" puts Heddle behind the plain names, wherever its tree is.
# shellcheck shell=bash source=testsuite/harness/scenario.sh
. "$TOP/testsuite/harness/scenario.sh"

tree="$PWD/it's a \$tree é"
mkdir "$tree"
cp -R "$BUILD"/{bin,lib} "$tree"
write_program main.c

unset CC CXX FC
eval "$("$tree/bin/heddle" env)"
once=$PATH
eval "$("$tree/bin/heddle" env)"
[[ $PATH == "$once" ]]
for name in gcc cc g++ c++ gfortran; do
  [[ $(command -v $name) == "$tree"/* ]]
  is_silent $name -fopenmp -foffload=nvptx,emulator main.c -o main
  offloads ./main
done

# A GCC that the environment names is run through Heddle, and others are left.
[[ "$CC $CXX $FC" == 'gcc g++ gfortran' ]]
CC=/opt/bin/x86_64-conda-linux-gnu-cc CXX=mpicxx HEDDLE_GCC='' "$tree/bin/heddle" env >named
grep -q '^export HEDDLE_GCC=.*/opt/bin/x86_64-conda-linux-gnu-gcc' named
grep -qx 'export CC=gcc' named
[[ $(grep -c CXX= named) == 0 ]]

# A misspelt setting is pointed out, by the compiler and by the program.
HEDDLE_GGC=gcc prints 'HEDDLE_GGC is not .* HEDDLE_GCC' gcc -fopenmp -c main.c
HEDDLE_DEVICES=gpu prints 'HEDDLE_DEVICES is not .* HEDDLE_DEVICE\?' ./main
HEDDLE_HEAP=1G prints 'did you mean HEDDLE_HEAP_SIZE' ./main
HEDDLE_ROOT=/opt HEDDLE_DIR=/opt is_silent gcc -fopenmp -c main.c

# Like ccache, this calls the next gcc on PATH that is not itself.
mkdir cache links
cat >cache/gcc <<'END'
#!/bin/bash
PATH=${PATH/"${0%/*}:"/} exec gcc "$@"
END
chmod +x cache/gcc
PATH=${PATH/:/:$PWD/cache:} timeout 60 gcc -fopenmp -foffload=nvptx main.c

ln -s "$tree/bin/heddle-gcc" links/gcc
PATH=$PWD/links:$PATH timeout 60 gcc -fopenmp -foffload=nvptx main.c
