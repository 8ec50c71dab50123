// A relaxed atomic is one instruction; an ordered one lies between fences.
// PTX-NOT: fence.
// PTX: {{atom|red}}{{.*}}.add.u32
// PTX: fence.sc.gpu
// PTX: {{atom|red}}{{.*}}.add.u64
// PTX: fence.acq_rel.gpu
// An acquiring one comes before its fence, and a releasing one after.
// PTX-NOT: fence.
// PTX: {{atom|red}}{{.*}}.or.b32
// PTX: fence.acq_rel.gpu
// PTX: {{atom|red}}{{.*}}.xor.b32
// PTX: fence.acq_rel.gpu
// PTX: {{atom|red}}{{.*}}.and.b32
int main(void) {
  int relaxed = 0;
  long ordered = 0;
#pragma omp target teams distribute parallel for map(tofrom : relaxed, ordered)
  for (int i = 0; i < 1; i++) {
    __atomic_fetch_add(&relaxed, 2, __ATOMIC_RELAXED);
    __atomic_fetch_add(&ordered, 3, __ATOMIC_SEQ_CST);
    __atomic_fetch_or(&relaxed, 4, __ATOMIC_ACQUIRE);
    __atomic_fetch_xor(&relaxed, 5, __ATOMIC_RELAXED);
    __atomic_fetch_and(&relaxed, 6, __ATOMIC_RELEASE);
  }
  return relaxed + (int)ordered;
}
