// A long copy or fill moves the widest words that its alignment allows.
// PTX-NOT: {{(ld|st)\.global\.[bu]8}}
// PTX: ld.global.{{[bu]}}64
// PTX-NOT: {{(ld|st)\.global\.[bu]8}}
struct record {
  double values[100];
};

int main(void) {
  static struct record from[64], to[64], blank[64];
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 64; i++) {
    to[i] = from[63 - i];
    blank[i] = (struct record){0};
  }
}
