// Constructors of globals do not run on the device, so the user is told.
// STAGE: compile
int measured();

#pragma omp declare target
int late =
    measured(); // WARNING: initializer of .*late.* runs on the host alone
#pragma omp end declare target
