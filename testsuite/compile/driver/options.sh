# A bad value gets the valid ones, and options from stock Makefiles work.
# shellcheck shell=bash source=testsuite/harness/scenario.sh
. "$TOP/testsuite/harness/scenario.sh"

write_program main.c
refuses 'unknown offload target .gpu.*nvptx.*emulator' heddle-gcc -foffload=gpu main.c
refuses 'unknown offload target' heddle-gcc -foffload= main.c
refuses 'unknown offload target' heddle-gcc -foffload=amdgcn-amdhsa main.c
refuses 'unknown scheme.*if-master' heddle-gcc -fheddle-scheme=fast main.c
refuses 'power of two' heddle-gcc -fheddle-width=48 main.c
refuses 'power of two' heddle-gcc -fheddle-width=4294967328 main.c
refuses 'number from 1' heddle-gcc -fheddle-coarsen=-1 main.c
refuses 'unknown option.*-fheddle-scheme' heddle-gcc -fheddle-schem=auto main.c
refuses 'unknown GPU architecture.*90' heddle-gcc -foffload-options=-march=sm_91 main.c
refuses 'has no options' heddle-gcc -foffload-options=nvptx main.c
refuses "another compiler's.*-march=sm_NN" heddle-gcc --offload-arch=sm_80 main.c
refuses "another compiler's.* write -fopenmp$" heddle-gcc -mp main.c
refuses "another compiler's.* write -fopenmp$" heddle-gcc -fopenmp=libomp main.c
refuses 'requires unified_shared_memory' heddle-gcc -gpu=cc90,mem:managed main.c
refuses '-march=sm_NN' heddle-gcc -gpu=cc90 main.c
is_silent heddle-gcc -mpclmul -fopenmp-simd -fsyntax-only main.c
refuses 'usage' heddle frobnicate
[[ ! -e a.out ]]
prints '^Heddle [0-9]' heddle --version
prints -foffload heddle --help
prints 'profile .-o' heddle profile --help
prints -fheddle-scheme heddle-g++ --help

is_silent heddle-gcc -fopenmp -foffload=nvptx-none -foffload=-lm -foffload=Emulator \
  '-foffload-options=nvptx-none=-O3 -latomic' -fheddle-scheme=Busy-Wait main.c
offloads ./a.out
prints "'-fwrapv' is ignored" heddle-gcc -fopenmp -foffload=-fwrapv -c main.c
prints 'sm_35 is older' heddle-gcc -fopenmp -foffload=-misa=sm_35 main.c

prints 'llc .*-mcpu=sm_75' heddle-gcc -v -fopenmp -save-temps main.c -o default
prints '^.version (7\.[3-9]|[89])' cat default.ptx
prints '^ .*ptxas -arch=sm_90' heddle-gcc -v -fopenmp main.c
[[ -s default.neutral.ll && -s default.nvptx.ll ]]

# An architecture that was named when compiling reaches the link.
heddle-gcc -fopenmp -foffload-options=-march=sm_90 -c main.c
prints 'ptxas -arch=sm_90' heddle-gcc -v -fopenmp -save-temps main.o -o named
prints '^.target sm_90' cat named.ptx

# Each architecture gets machine code, from the PTX for the oldest. Of several
# options the last wins.
heddle-gcc -v -fopenmp -foffload=-misa=sm_35 -foffload-options=-march=sm_120,SM_80,sm_90 \
  -save-temps main.o -o several 2>commands
[[ $(grep -o -e '-arch=sm_[0-9]*' commands | xargs) == '-arch=sm_80 -arch=sm_90 -arch=sm_120' ]]
prints '^.target sm_80' cat several.ptx

# So does the emulator, if the link names no target.
heddle-gcc -fopenmp -foffload=emulator -c main.c
heddle-gcc main.o -o remembered
offloads ./remembered
has_no_temporaries
