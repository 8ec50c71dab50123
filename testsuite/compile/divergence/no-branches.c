// FLAGS: -fheddle-select-limit=16 -ffast-math
// LOWERED-NOT: switch i32
// LOWERED-LABEL: define {{.*}}_line22_
// LOWERED-NOT: switch i32
// LOWERED: load double, ptr
// LOWERED-NOT: switch i32
// LOWERED-LABEL: define {{.*}}_line40_
// LOWERED: select i1
// LOWERED-LABEL: define {{.*}}_line49_
// LOWERED: @llvm.nvvm.match.any.sync
// LOWERED: atomicrmw fadd
// PTX: .global {{.*}}[168]
// PTX-NOT: brx.idx
int keys[1000];
double values[1000];
unsigned words[1000];

int main(void) {
  double sum = 0;

  /* Too sparse for LLVM's own tables. */
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 1000; i++)
    switch (keys[i]) {
    case 'A':
      values[i] = 1.5;
      break;
    case 'C':
      values[i] = 2.25;
      break;
    case 'G':
      values[i] = 7;
      break;
    case 'T':
      values[i] = 9;
      break;
    default:
      values[i] = 0;
    }
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 1000; i++) {
    unsigned x = words[i];
    if (x & 1)
      x = ((x ^ x >> 3) * 77 ^ x >> 9) * x + (x >> 5);
    else
      x = ((x * x + 1) ^ x >> 7) * 31 - (x >> 11) * x;
    words[i] = x;
  }
#pragma omp target teams distribute parallel for map(sum)
  for (int i = 0; i < 1000; i++)
#pragma omp atomic
    sum += values[i];
  return sum != 0;
}
