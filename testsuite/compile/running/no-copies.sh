# A reduction over mapped data is launched with no copy back from the GPU.
# shellcheck shell=bash source=testsuite/harness/scenario.sh
. "$TOP/testsuite/harness/scenario.sh"

cat >dot.cc <<'END'
struct Stream {
  int size;
  double *items;
  double dot(double scale) {
    double sum = 0, *a = items;
#pragma omp target teams distribute parallel for simd map(tofrom : sum) reduction(+ : sum)
    for (int i = 0; i < size; i++)
      sum += scale * a[i] * a[i];
    return sum;
  }
};
int main(int count, char **) {
  double *a = new double[100000]();
#pragma omp target enter data map(to : a[:100000])
  return Stream{100000, a}.dot(count) != 0;
}
END
heddle-g++ -fopenmp -O2 dot.cc -o dot
export LD_LIBRARY_PATH=$BUILD/testsuite/unit/parts HEDDLE_TRACE=1
prints device=gpu0 env STAND_IN_CUDA_FAIL=cuMemcpyDtoHAsync_v2:1 ./dot
