// Each construct with no device form is named at its line.
#include <setjmp.h>

#pragma omp declare target
struct ring {
  struct ring *next;
} ring = {&ring};
register long pinned __asm__("r15");
#pragma omp end declare target

static int use_setjmp(void) {
  jmp_buf where;
  if (setjmp(where)) // ERROR: setjmp
    return 1;
  return 0;
}

int main(int count, char **arguments) {
  (void)arguments;
  _Complex long double wide = count;
#pragma omp target map(tofrom : count, wide)
  {
    __asm__("nop");         // ERROR: inline assembly
    wide += wide;           // ERROR: complex or vector arithmetic
    __builtin_ia32_pause(); // ERROR: __builtin_ia32_pause
    count += use_setjmp();
    count += ring.next->next != 0; // ERROR: initialiser of 'ring'
  }
#pragma omp target map(tofrom : count)
  count += pinned != 0; // ERROR: register variable 'pinned'
  return count;
}
