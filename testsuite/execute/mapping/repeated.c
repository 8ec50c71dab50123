/* A region that is launched again and again must see each change between two
   launches: of a value, of a pointer, and of what is present. */
// LEVELS: -O2
#include "check.h"

enum { N = 8, STEPS = 4 };

struct weights {
  int scale, shift;
};

struct holder {
  int *data;
  int scale;
};

static int a[N], b[N], out[N];

static void apply(const int *in, struct weights w, int extra) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < N; i++)
    out[i] = in[i] * w.scale + w.shift + extra;
}

static void through_member(struct holder *h) {
#pragma omp target map(to : h[0], h->data[0 : N])
  out[1] = h->data[1] * h->scale;
}

static int result(void) {
#pragma omp target update from(out)
  return out[1];
}

int main(void) {
  a[1] = 10, b[1] = 100;
#pragma omp target enter data map(to : a, b, out)
  for (int step = 0; step < 2 * STEPS; step++) {
    apply(step % 2 ? a : b, (struct weights){step, -step}, step * step);
    CHECK_EQ(result(), (step % 2 ? 10 : 100) * step - step + step * step);
  }

  /* The array comes back at another place on the device. */
  for (int step = 0; step < STEPS; step++) {
    int other[N] = {0, -1};
    for (int again = 0; again < STEPS; again++)
      apply(a, (struct weights){1, 0}, 0);
    CHECK_EQ(result(), a[1]);
#pragma omp target exit data map(delete : a)
    a[1]++;
#pragma omp target data map(to : other)
    {
#pragma omp target enter data map(to : a)
    }
  }

  struct holder h = {a, 1};
  for (int step = 0; step < 3 * STEPS; step++) {
    h = (struct holder){step / 3 % 2 ? a : b, 1 + step / 2};
    through_member(&h);
    CHECK_EQ(result(), h.data[1] * h.scale);
  }

  /* Once it is present, the host's changes no longer show. */
  struct weights w = {0, 0};
  for (int step = 0; step < 2 * STEPS; step++) {
    w.shift = step;
#pragma omp target enter data map(to : w) if (step == STEPS)
#pragma omp target map(to : w)
    out[1] = w.shift;
    CHECK_EQ(result(), step < STEPS ? step : STEPS);
  }
#pragma omp target exit data map(delete : w)
}
