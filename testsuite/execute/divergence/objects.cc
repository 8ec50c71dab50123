// FLAGS: -fheddle-recursion=explicit
#include "parts/compare.h"

#pragma omp declare target
// Constructors and destructors leave a trace of their order.
struct Scope {
  unsigned &trace, name;
  Scope(unsigned &trace, unsigned name) : trace(trace), name(name) {
    trace = mix(trace + name);
  }
  Scope(const Scope &other) : Scope(other.trace, other.name + 1) {}
  ~Scope() { trace = mix(trace ^ name); }
};

static Scope descend(Scope outer, int n) {
  for (int k = 0; k < n; k++) {
    Scope inner(outer.trace, outer.name * 3 + k);
    outer.name += descend(inner, k).name;
  }
  return outer;
}

static unsigned scoped(int i) {
  unsigned trace = 0;
  unsigned name = descend(Scope(trace, i), i % 6).name;
  return trace + name;
}

template <class T> struct Tree {
  T keys[31];
  explicit Tree(unsigned seed) {
    for (int k = 0; k < 31; k++)
      keys[k] = T(mix(seed + k) % 100);
  }
  T sum(int node, T limit) const {
    if (node >= 31 || keys[node] > limit)
      return 0;
    return sum(2 * node + 1, limit) + keys[node] + sum(2 * node + 2, limit);
  }
  bool has(int node, T key) const {
    return node < 31 && (keys[node] == key || has(2 * node + 1, key) ||
                         has(2 * node + 2, key));
  }
};

static int paths(int size) {
  int steps = 0;
  auto walk = [&](auto &self, int x, int y) -> int {
    steps += x;
    return x && y ? self(self, x - 1, y) + self(self, x, y - 1) : 1;
  };
  int count = walk(walk, size, size / 2);
  return count * 1000 + steps;
}

struct Shape {
  virtual unsigned grow(unsigned x, int n) const { return x + n; }
};

struct Branch : Shape {
  const Shape *next;
  explicit Branch(const Shape *next) : next(next) {}
  unsigned grow(unsigned x, int n) const override {
    return n ? Branch::grow(mix(x), n - 1) * 3 - next->grow(x, n - 1) +
                   Branch::grow(x + 1, n / 2)
             : x;
  }
};

static unsigned grown(int i) {
  Shape leaf;
  Branch inner(&leaf), outer(i % 2 ? &inner : &leaf);
  return outer.grow(i, i % 6);
}
#pragma omp end declare target

int main() {
  COMPARE(scoped(i));
  COMPARE(Tree<int>(i).sum(0, 90) + Tree<short>(i).has(0, short(i)));
  COMPARE(Tree<double>(i).sum(0, 80));
  COMPARE(paths(i % 8) + grown(i));
}
