// Objects that the host has built keep their dynamic types on the device. None
// of their classes has a directive.
#include "check.h"

#include <functional>
#include <typeinfo>

struct Shape {
  virtual ~Shape() = default;
  virtual double area() const = 0;
  virtual void describe() const { puts(getenv("HOME")); }
  double doubled() const { return 2 * area(); }
};

struct Square : virtual Shape {
  double side = 3;
  double area() const override { return side * side; }
};

struct Named {
  virtual int code() const { return 1; }
};

struct Tile : Named, Square {
  double area() const override { return 100 + side; }
  int code() const override { return 7; }
};

struct Mass {
  double mass = 5;
};
struct Weighted : virtual Mass {};

static double area_of(const Shape *shape, double (Shape::*member)() const) {
  double area = 0;
#pragma omp target teams distribute parallel for reduction(+ : area)
  for (int i = 0; i < 2; i++)
    area += (shape->*member)() / 2;
  return area;
}

int main() {
  Square square;
  Tile tile;
  Weighted weighted;
  const Shape *shape = &tile;
  const Weighted *body = &weighted;
#pragma omp target data map(square, tile, weighted)
  {
    CHECK_NEAR(area_of(&square, &Shape::area), 9, 0);
    CHECK_NEAR(area_of(&tile, &Shape::area), 103, 0);
    CHECK_NEAR(area_of(&tile, &Shape::doubled), 206, 0);
#pragma omp target
    {
      CHECK_ON_DEVICE();
      const auto *named = dynamic_cast<const Named *>(shape);
      CHECK(named && named->code() == 7);
      CHECK(typeid(*shape) == typeid(Tile));
      CHECK_NEAR(body->mass, 5, 0);
      Named own;
      const Named *either[] = {&own, named};
      CHECK_EQ(either[named->code() % 2]->code(), 7);
      CHECK_EQ(either[named->code() / 8]->code(), 1);
    }
  }
  CHECK_NEAR(shape->area(), 103, 0);

  int offset = 4, result = 0;
  int (*plain)(int) = [](int x) { return 3 * x; };
  std::function<int(int)> wrapped = [offset](int x) { return x + offset; };
#pragma omp target map(from : result)
  result = wrapped(plain(2));
  CHECK_EQ(result, 10);
}
