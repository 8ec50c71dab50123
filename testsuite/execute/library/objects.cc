// new and delete, static locals, typeid and dynamic_cast.
#include <cstdint>
#include <new>
#include <typeinfo>

#include "check.h"

#pragma omp declare target
struct Root {
  virtual ~Root() {}
  virtual int number() const = 0;
};
struct Left : virtual Root {
  int number() const override { return 1; }
};
struct Right : virtual Root {};
struct Hidden {
  virtual ~Hidden() {}
};
struct Both : Left, Right, private Hidden {
  Hidden *hidden() { return this; }
};
struct Last : Both {
  int number() const override { return 2; }
};
struct alignas(128) Aligned {
  int value = 5;
};

static int constructions;

struct Counted {
  int value;
  Counted() : value(40 + ++constructions) {}
  ~Counted() { value = 0; }
};

static int counted_value() {
  static Counted counted;
  return counted.value;
}

static void use_casts() {
  Root *left = new Left, *last = new Last;
  CHECK_EQ(left->number() + 10 * last->number(), 21);
  CHECK(!dynamic_cast<Right *>(left));
  Both *both = dynamic_cast<Both *>(last);
  CHECK(both && static_cast<Root *>(both) == last);
  CHECK(dynamic_cast<Right *>(static_cast<Left *>(both)) == both);
  CHECK(!dynamic_cast<Left *>(both->hidden()));
  CHECK(typeid(*last) == typeid(Last) && typeid(*left) != typeid(int));
  delete left;
  delete last;
}

static void use_allocation(int count) {
  Aligned *aligned = new Aligned[count];
  CHECK(reinterpret_cast<uintptr_t>(aligned) % alignof(Aligned) == 0);
  CHECK_EQ(aligned[count - 1].value, 5);
  delete[] aligned;
  char *volatile refused = new (std::nothrow) char[SIZE_MAX / 4 - count];
  CHECK(!refused);
}
#pragma omp end declare target

// These need no constructor, so the region itself names their virtual tables.
struct Plain {
  virtual int sides() const { return 3; }
};

struct Square : Plain {
  int sides() const override { return 4; }
};

int main() {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 100; i++) {
    CHECK_ON_DEVICE();
    CHECK_EQ(counted_value(), 41);
    use_casts();
    Last last;
    Root *volatile root = &last;
    CHECK(dynamic_cast<Right *>(root) == &last);
    use_allocation(1 + i % 3);
    Plain plain;
    Square square;
    Plain *volatile shape = i % 2 ? &square : &plain;
    CHECK_EQ(shape->sides(), 3 + i % 2);
    CHECK_EQ(dynamic_cast<Square *>(shape) != nullptr, i % 2);
  }
}
