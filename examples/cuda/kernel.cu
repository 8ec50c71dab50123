static __global__ void add(double *values, int count, double amount) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    values[i] += amount;
}

/* VALUES is a device pointer. */
extern "C" void add_to_each(double *values, int count, double amount) {
  add<<<(count + 255) / 256, 256>>>(values, count, amount);
}
