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
printf '#!/bin/sh\necho 99.1.0\n' >other/gcc
chmod +x other/gcc
PATH=$PWD/other:$PATH refuses 'built for GCC [0-9.]+, but .* is GCC 99.1.0.*rebuild' \
  heddle-gcc -fopenmp main.c
refuses 'cannot find gfortran; install' env PATH="$BUILD/bin" heddle-gfortran main.f90

mkdir -p cuda/bin cuda/nvvm/libdevice
touch cuda/nvvm/libdevice/libdevice.10.bc
ln -s /bin/false cuda/bin/ptxas
CUDA_HOME=$PWD/cuda prints "^$PWD/cuda/nvvm" heddle which libdevice
ln -sf "$(heddle which libdevice)" cuda/nvvm/libdevice
CUDA_HOME=$PWD/cuda refuses 'ptxas cannot assemble.*sm_90.*CUDA_HOME' \
  heddle-gcc -fopenmp -foffload-options=-march=sm_90 main.c
has_no_temporaries
