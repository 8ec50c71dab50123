// STAGE: compile
// FLAGS: -fopenacc

void settings(int n) {
#pragma acc set // ERROR: expected device_type, device_num or default_async
#pragma acc init default_async(1) // ERROR: expected a valid clause
#pragma acc set device_type(tpu)  // ERROR: expected a type of device
#pragma acc shutdown device_num(n // ERROR: expected an argument in paren
  _Pragma("acc init") // ERROR: cannot hold .acc init.; write a .#pragma
}
