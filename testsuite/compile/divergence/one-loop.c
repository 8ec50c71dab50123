/* The kernel runs the recursion itself, with its records in shared memory, and
   its stages' guards outlast LLVM. It makes a call only for a new segment. */
// PTX: .shared {{.*}} heddle_ring
// PTX: .entry omp_one_loop
// PTX-COUNT-4: begin inline asm
// LOWERED-NOT: @device_tree(
#pragma omp declare target
int tree(unsigned node, int depth) {
  int size = 1;
  for (unsigned child = 1; depth && child <= node >> 30; child++)
    size += tree((node + child) * 2654435761u, depth - 1);
  return size;
}
#pragma omp end declare target

int sizes[1000];

int main(int argc, char **argv) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 1000; i++)
    sizes[i] = tree(i * 2654435761u, argc);
  return !argv;
}
