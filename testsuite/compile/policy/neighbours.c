// Branches do not keep neighbouring loads apart, or in their loops.
// FLAGS: -shared -fPIC -lm
#include <math.h>

// PTX-LABEL: .entry omp_neighbours_c_line{{[0-9]+}}_flat_0_0
// PTX: ld.global{{.*}}.v4.b32
void vectors(int n, const unsigned *bits, const float *in, float *out) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) {
    float sum = 0, squares = 0, cubes = 0;
    unsigned own = bits[i];
    for (int k = 0; k < 4; k++) {
      float value = in[4 * i + k];
      if (own >> k & 1) {
        sum += value;
        squares += value * value;
        cubes += value * value * value;
      }
    }
    out[i] = sum * squares + cubes;
  }
}

struct model {
  float first, guarded, last;
};

/* All three fields are loaded before the loop, which has libdevice's code. */
// PTX-LABEL: .entry omp_neighbours_c_line{{[0-9]+}}_flat_1_0
// PTX-COUNT-3: ld.global
// PTX: $L__BB
// PTX-NOT: ld.global
// PTX: st.global
void fields(int n, int steps, const struct model *models, float *out) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) {
    float state = 1;
    for (int step = 0; step < steps; step++) {
      if (state > models[i].first)
        state = powf(state, models[i].guarded);
      state += models[i].last;
    }
    out[i] = state;
  }
}

/* A product with a matrix that never changes must not fill the registers. */
// PTX-LABEL: .entry omp_neighbours_c_line{{[0-9]+}}_flat_2_0
// PTX-NOT: .local
// PTX: pmevent
void triangle(int n, int steps, const float *matrix, float *state) {
#pragma omp target teams distribute parallel for
  for (int cell = 0; cell < n; cell++) {
    float x[24];
    for (int i = 0; i < 24; i++)
      x[i] = state[i * n + cell];
    for (int step = 0; step < steps; step++)
      for (int i = 0; i < 24; i++)
        for (int j = 0; j < i; j++)
          x[i] += matrix[i * 24 + j] * x[j];
    for (int i = 0; i < 24; i++)
      state[i * n + cell] = x[i];
  }
}

/* Rows that start anywhere get no copy of their loop for vectors. */
// PTX-LABEL: .entry omp_neighbours_c_line{{[0-9]+}}_flat_3_0
// PTX-NOT: .v4.
// PTX: ret;
void rows(int n, const int *start, const float *in, float *out) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int k = start[i]; k < start[i + 1]; k++)
      sum = sum * sum + in[k];
    out[i] = sum;
  }
}

/* Every way out passes the second load, but not every trip does. It must stay
   behind its test, since the last element has no neighbour. */
// PTX-LABEL: .entry omp_neighbours_c_line{{[0-9]+}}_flat_4_0
// PTX: ld.global
// PTX-NOT: ld.global
// PTX: setp
// PTX: ld.global
void search(int n, const int *links, int *out) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++)
    for (long at = i;;) {
      int link = links[at];
      if (link < 0) {
        at = -link;
        continue;
      }
      if (links[at + 1] == i) {
        out[i] = link;
        break;
      }
      at = link;
    }
}
