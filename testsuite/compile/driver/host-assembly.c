/* Inline assembly for the host, in a region. */
int main(void) {
  int result = 0;
#pragma omp target map(from : result)
  __asm__("movl $1, %0" : "=r"(result)); // ERROR: assembly|asm
  return result;
}
