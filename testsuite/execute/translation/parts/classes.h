#ifndef HEDDLE_TEST_CLASSES_H
#define HEDDLE_TEST_CLASSES_H

#pragma omp declare target
struct Counter {
  explicit Counter(int start);
  virtual int next();
  int count;
};

template <typename T> T doubled(T x) { return x + x; }
extern template long doubled(long);

inline int ticket() {
  static int issued;
  return ++issued;
}

int ticket_elsewhere();
#pragma omp end declare target

#endif
