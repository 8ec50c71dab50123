// Constructors of globals do not run on the device, so the user is told.
// STAGE: compile
int measured();

#pragma omp declare target
// WARNING+1: initializer of .*late.* runs on the host alone
int late = measured();
#pragma omp end declare target
