// Each volatile access stays one, in a copy of a structure too.
// STAGE: compile
// IR: define void @touch(
// IR: load volatile i32
// IR: store volatile i32
// IR: @llvm.memcpy({{.*}}, i1 1)
struct pair {
  long first, second;
};

#pragma omp declare target
void touch(volatile int *flag, volatile struct pair *to, struct pair *from) {
  *flag += 1;
  *to = *from;
}
#pragma omp end declare target
