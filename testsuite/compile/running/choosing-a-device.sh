# Which device runs a program, and what is said when none can.
# shellcheck shell=bash source=testsuite/harness/scenario.sh
. "$TOP/testsuite/harness/scenario.sh"

write_program where.c
heddle-gcc -fopenmp -foffload=nvptx where.c -o gpu-only
heddle-gcc -fopenmp -foffload=emulator where.c -o emulator-only
heddle-gcc -fopenmp -foffload=nvptx,emulator where.c -o both
export LD_LIBRARY_PATH=$BUILD/testsuite/unit/parts HEDDLE_TRACE=1

prints '^heddle: where.c:5: device=gpu0 scheme=[a-z-]+ width=[0-9]+ grid=1x1x1 block=[0-9]+x1x1$' ./both
prints device=gpu1 env OMP_DEFAULT_DEVICE=1 ./both
prints device=gpu1 env HEDDLE_GPU_PER_RANK=1 OMPI_COMM_WORLD_LOCAL_RANK=3 SLURM_LOCALID=0 ./both
prints device=gpu0 env OMPI_COMM_WORLD_LOCAL_RANK=3 ./both
prints device=emulator2 env HEDDLE_GPU_PER_RANK=True SLURM_LOCALID=5 HEDDLE_EMULATOR_DEVICES=3 ./emulator-only
prints device=emulator0 ./emulator-only
prints device=emulator0 env HEDDLE_DEVICE=$' Emulator\r' ./both
refuses "HEDDLE_DEVICE is 'tpu'; set it to" env HEDDLE_DEVICE=tpu ./both
refuses 'no code for the emulator' env HEDDLE_DEVICE=emulator ./gpu-only
refuses 'gpu0 is sm_90.* no code for it' env HEDDLE_DEVICE=GPU ./emulator-only
heddle-gcc -fopenmp -foffload-options=-march=sm_120 where.c -o too-new
refuses 'gpu0 is sm_90.* no code for it.*-march=sm_90' ./too-new
for setting in OMP_STACKSIZE_DEV=4X HEDDLE_HEAP_SIZE=-1 HEDDLE_TRACE=loud \
  HEDDLE_EMULATOR_DEVICES=0 HEDDLE_SPIN_SECONDS=1.5; do
  refuses "${setting%=*} is '${setting#*=}'; set it to" env "$setting" ./both
done

export STAND_IN_CUDA_FAIL=cuInit:100
prints device=emulator0 ./both
prints 'on the emulator: CUDA finds no usable GPU' ./both
./gpu-only >output 2>errors
[[ $(<output) == 'on the host' && $(wc -l <errors) == 1 ]] || fail "$(<errors)"
prints 'on the host: CUDA finds no usable GPU.*-foffload=emulator' cat errors
refuses 'MANDATORY, but CUDA finds no' env OMP_TARGET_OFFLOAD=mandatory ./gpu-only
refuses "HEDDLE_DEVICE is 'gpu', but" env HEDDLE_DEVICE=gpu ./both
[[ $(OMP_TARGET_OFFLOAD=DISABLED ./gpu-only 2>&1) == 'on the host' ]]

mkdir broken && : >broken/libcuda.so.1
prints 'on the host: the NVIDIA driver did not load' env LD_LIBRARY_PATH=broken ./gpu-only
