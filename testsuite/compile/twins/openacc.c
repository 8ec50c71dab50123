// STAGE: compile
// FLAGS: -fopenacc

void clear(int *values) {
  // WARNING+1: OpenACC region runs on the host
#pragma acc parallel loop copy(values[0 : 8])
  for (int i = 0; i < 8; i++)
    values[i] = 0;
}
