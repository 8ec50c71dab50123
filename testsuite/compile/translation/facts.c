// What GCC knows reaches the IR, and no more than that.
// STAGE: compile
#pragma omp declare target

// IR-LABEL: define void @scale(ptr noalias {{.*}}, ptr noalias
// IR: load double, {{.*}} align 8, !tbaa
// IR: add nsw i32
// IR: getelementptr inbounds
// IR: fmul contract double
void scale(double *restrict to, const double *restrict from, int i) {
  double x = *from;
  int next = i + 1;
  to[next] = 3 * x;
}
#pragma omp end declare target
