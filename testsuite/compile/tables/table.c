// FLAGS: -fopt-info-omp
// PTX: .entry
// PTX-DAG: st.shared
// PTX-DAG: barrier.sync
// PTX-DAG: ld.shared
void look_up(int n, const int *key, const float *table, float *out) {
  // REMARK+1: table read at line 10 is staged in shared memory
#pragma omp target teams distribute parallel for map(to : table[0 : 256])
  for (int i = 0; i < n; i++)
    out[i] = table[key[i]];
}

int main(void) {}
