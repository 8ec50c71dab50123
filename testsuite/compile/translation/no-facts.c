// Flags that withdraw a fact keep it out of the IR.
// STAGE: compile
// FLAGS: -fwrapv -fno-strict-aliasing -ffp-contract=off
// IR-NOT: {{nsw|tbaa|contract|noalias}}
// IR: fmul double
// IR-NOT: {{nsw|tbaa|contract|noalias}}
#pragma omp declare target
void scale(double *to, const double *from, int i) { to[i + 1] = 3 * *from; }
#pragma omp end declare target
