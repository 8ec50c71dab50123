#pragma omp declare target
int scale = 1;
extern "C" int scaled(int value) { return scale * value; }
#pragma omp end declare target

template <class T> struct Sum {
  T value = 0;
};

#pragma omp declare reduction(add : Sum<double> : omp_out.value += omp_in.value)

extern "C" double weighted_norm(const double *values, int count) {
  Sum<double> sum;
  auto weigh = [](double value, int place) { return value * (place + 1); };
#pragma omp target teams distribute parallel for reduction(add : sum)          \
    map(to : values[ : count])
  for (int i = 0; i < count; i++)
    sum.value += weigh(values[i], i);
  return sum.value;
}
