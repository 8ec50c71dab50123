// For the host alone, whose C library may no longer have these.
double host_log(double x) __asm__("__log_finite");
float host_powf(float x, float y) __asm__("__powf_finite");

double host_log(double x) { return __builtin_log(x); }
float host_powf(float x, float y) { return __builtin_powf(x, y); }
