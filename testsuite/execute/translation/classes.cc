// Virtual calls, thunks, member pointers, objects that are not copied bytewise,
// and code with exception handlers.
// SOURCES: parts/classes-other.cc
#include "parts/classes.h"
#include "parts/same.h"

#include <typeinfo>

struct Named {
  long tag = 7;
  virtual long name() const { return tag; }
  virtual Named *self() { return this; }
};
struct Left : virtual Named {
  long left = 20;
};
struct Right : virtual Named {
  long right = 300;
  long name() const override { return right + tag; }
};
struct Sized {
  long size = 4;
  virtual long area(long scale) const = 0;
};
struct Both : Left, Right, Sized {
  long area(long scale) const override { return scale * (size + left); }
  Both *self() override { return this; }
};

static void virtual_calls(records *out, int one) {
  Both both;
  Named plain;
  Named *volatile all[] = {&plain, &both};
  Sized *volatile sized = &both;
  for (int i = 0; i < 2 * one; i++) {
    Named *object = all[i];
    RECORD(object->name());
    RECORD(object->self()->tag);
    RECORD(typeid(*object) == typeid(Both));
  }
  RECORD(sized->area(one + 1));
  static long (Both::*const methods[])(long) const = {&Both::area};
  long Both::*volatile member = &Both::right;
  RECORD((both.*methods[one - 1])(3));
  RECORD(both.*member);
}

struct Tracked {
  int *live;
  const Tracked *home = this;
  explicit Tracked(int *count) : live(count) { ++*live; }
  Tracked(const Tracked &other) : live(other.live) { *live += 10; }
  ~Tracked() { *live -= home == this ? 1 : 1000; }
};

static Tracked handed_back(Tracked argument) {
  if (*argument.live < 0)
    throw 1;
  return argument;
}

struct Padded {
  Padded() {}
  long first = 1;
  char last = 2;
};
struct InPadding : Padded {
  char tucked = 3;
};

static void lifetimes(records *out, int one) {
  int live = one;
  try {
    Tracked first(&live);
    Tracked second = handed_back(first);
    RECORD(live);
    RECORD(second.home == &second);
  } catch (int) {
    RECORD(-1);
  }
  RECORD(live);
  InPadding target, source;
  source.tucked = 9;
  static_cast<Padded &>(target) = source;
  RECORD(target.tucked);
}

static void other_unit(records *out, int one) {
  Counter counter(5 * one);
  Counter *volatile pointer = &counter;
  RECORD(pointer->next());
  RECORD(pointer->next());
  Skipper skipper;
  pointer = &skipper;
  RECORD(pointer->next());
  RECORD(dynamic_cast<Skipper *>(pointer) == &skipper);
  RECORD(doubled(21L * one));
  RECORD(ticket());
  RECORD(ticket_elsewhere());
  RECORD(ticket());
}

int main() {
  CHECK_SAME(virtual_calls);
  CHECK_SAME(lifetimes);
  CHECK_SAME(other_unit);
}
