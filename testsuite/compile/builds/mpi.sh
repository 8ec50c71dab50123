# Open MPI's wrappers work over Heddle, and each rank gets a device of its own.
# shellcheck shell=bash source=testsuite/harness/scenario.sh
. "$TOP/testsuite/harness/scenario.sh"

if [[ $(mpirun --version 2>&1) != *'(Open MPI) 4'* ]] ||
  [[ $(command -v mpirun) != "$(dirname "$(command -v gfortran)")"/* ]]; then
  echo 'there is no Open MPI 4 beside the compilers'
  exit 77
fi

# on_ranks COUNT COMMAND...: on this machine alone, through shared memory.
on_ranks() {
  HEDDLE_EMULATOR_DEVICES=3 HEDDLE_GPU_PER_RANK=1 HEDDLE_TRACE=1 \
    mpirun --allow-run-as-root --oversubscribe --bind-to none --tag-output \
    --mca plm isolated --mca oob_tcp_if_include lo --mca pml ob1 \
    --mca btl self,vader --mca btl_vader_single_copy_mechanism none -n "$@"
}

radius_in() {
  grep -o 'mean radius .*: ok$' "$1"
}

cp "$TOP"/examples/mpi/{Makefile,nbody.c} .
is_silent make -s CFLAGS='-O2 -fopenmp -foffload=emulator'
on_ranks 1 ./nbody 200 >alone 2>&1
on_ranks 3 ./nbody 200 >together 2>&1
alone=$(radius_in alone)
[[ $(radius_in together) == "$alone" ]]
for rank in 0 1 2; do
  [[ $(grep ",$rank]" together | grep -o 'device=[a-z0-9]*' | sort -u) == "device=emulator$rank" ]]
done
prints ': ok$' on_ranks 3 ./nbody 2 # The last rank has no bodies.

cat >sum.f90 <<'END'
program sum
  use mpi_f08
  use omp_lib
  integer :: rank, i, total
  call mpi_init()
  call mpi_comm_rank(mpi_comm_world, rank)
  total = 0
  !$omp target teams distribute parallel do reduction(+: total)
  do i = 100 * rank + 1, 100 * rank + 100
    if (.not. omp_is_initial_device()) total = total + i
  end do
  call mpi_allreduce(mpi_in_place, total, 1, mpi_integer, mpi_sum, mpi_comm_world)
  print '("total ", i0)', total
  call mpi_finalize()
end program
END
eval "$(heddle env)"
is_silent mpif90 -O2 -fopenmp -foffload=emulator sum.f90 -o sum
prints 'total 20100$' on_ranks 2 ./sum
