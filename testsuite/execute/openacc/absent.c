// STATUS: 1
// OUTPUT: absent.c:[0-9]+.*'a'.* must be present, but is not on the device
// TRACE: none
int main(void) {
  int a[100];
#pragma acc parallel loop default(present)
  for (int i = 0; i < 100; i++)
    a[i] = i;
  return a[0];
}
