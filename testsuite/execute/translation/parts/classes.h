#ifndef HEDDLE_TEST_CLASSES_H
#define HEDDLE_TEST_CLASSES_H

#pragma omp declare target
struct Counter {
  explicit Counter(int start);
  virtual int next();
  int count;
};

/* Its constructor is inline, and its virtual table is the other unit's. */
struct Skipper : Counter {
  Skipper() : Counter(40) {}
  int next() override;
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
