# A missing or wrong tool gets its cause and cure, and spoils nothing.
# shellcheck shell=bash source=testsuite/harness/scenario.sh
. "$TOP/testsuite/harness/scenario.sh"

write_program main.c
heddle-gcc -fopenmp main.c -o main
cp main good

HEDDLE_LLC=$PWD/llc refuses 'cannot find .*/llc.*apt install llvm-22' \
  heddle-gcc -fopenmp main.c -o main
HEDDLE_LLC=false refuses 'false failed.*-save-temps' \
  heddle-gcc -fopenmp main.c -o main
refuses 'missing' heddle-gcc -fopenmp main.c -lmissing -o main
cmp main good
HEDDLE_LLC=false refuses failed heddle-gcc -fopenmp main.c -o new
[[ ! -e new ]]

mkdir other
cat >other/gcc <<'END'
#!/bin/sh
cat "$0.version"
END
chmod +x other/gcc
echo 99.1.0 >other/gcc.version
HEDDLE_GCC=other/gcc refuses 'is GCC 99.1.0, and Heddle needs GCC 12 to 16' \
  heddle-gcc -fopenmp main.c
echo 13.99.0 >other/gcc.version
HEDDLE_GCC=other/gcc refuses 'no plugin yet.*heddle add-gcc other/gcc$' \
  heddle-gcc -fopenmp main.c
cp other/gcc other/g++ && cp other/gcc.version other/g++.version
refuses 'no plugin headers.*gcc-13-plugin-dev' heddle add-gcc other/gcc
refuses 'cannot find g\+\+-10' heddle add-gcc gcc-10
refuses 'does not name a GCC' heddle add-gcc clang
ln -s "$BUILD/bin/heddle-gfortran" heddle-gfortran-10
refuses 'cannot find gfortran-10' ./heddle-gfortran-10 main.f90
HEDDLE_GCC=gcc refuses 'cannot find gfortran; install' \
  env PATH="$BUILD/bin" heddle-gfortran main.f90

mkdir -p cuda/bin cuda/nvvm/libdevice
touch cuda/nvvm/libdevice/libdevice.10.bc
ln -s /bin/false cuda/bin/ptxas
CUDA_HOME=$PWD/cuda prints "^$PWD/cuda/nvvm" heddle which libdevice
ln -sf "$(heddle which libdevice)" cuda/nvvm/libdevice
CUDA_HOME=$PWD/cuda refuses 'ptxas cannot assemble.*sm_90.*CUDA_HOME' \
  heddle-gcc -fopenmp -foffload-options=-march=sm_90 main.c
CUDA_HOME=$PWD/cuda prints 'warning: .*ptxas cannot assemble.*has only PTX.*-march=' \
  heddle-gcc -fopenmp -foffload=nvptx,emulator main.c
offloads ./a.out
has_no_temporaries
