// Eigen's fixed-size types, with the vector instructions that it picks for the
// host.
// LEVELS: -O2
#include "check.h"

#include <eigen3/Eigen/Core>
#include <eigen3/Eigen/LU>

template <typename Real> static double digest(int k) {
  using Vector = Eigen::Matrix<Real, 4, 1>;
  Vector v(1, -2, Real(k), 4);
  Eigen::Matrix<Real, 4, 4> m = v * v.transpose();
  m.diagonal().array() += 9;
  return (m.inverse() * v).norm() + v.cwiseAbs().maxCoeff() +
         v.array().exp().sum();
}

int main() {
  double digests[4];
#pragma omp target teams distribute parallel for map(from : digests)
  for (int k = 0; k < 4; k++)
    digests[k] = digest<double>(k) + digest<float>(k);
  for (int k = 0; k < 4; k++)
    CHECK_NEAR(digests[k], digest<double>(k) + digest<float>(k), 1e-6);
}
