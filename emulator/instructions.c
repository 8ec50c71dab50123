/* The GPU's instructions that the link step's late passes use, so that their
   output runs here too. Each has the name of LLVM's intrinsic. */
#include "emulator/machine.h"

#include <math.h>
#include <string.h>

/* The approximations are as good as can be, but flush subnormal numbers. */
static float flushed(float x) {
  return fpclassify(x) == FP_SUBNORMAL ? copysignf(0, x) : x;
}

#define APPROXIMATION(name, formula)                                           \
  float heddle_nvvm_##name##_approx_ftz_f(float x) {                           \
    x = flushed(x);                                                            \
    return flushed((float)(formula));                                          \
  }

APPROXIMATION(rcp, 1 / x)
APPROXIMATION(rsqrt, 1 / sqrt((double)x))
APPROXIMATION(sqrt, sqrtf(x))
APPROXIMATION(lg2, log2f(x))
APPROXIMATION(sin, sinf(x))
APPROXIMATION(cos, cosf(x))

float heddle_nvvm_ex2_approx_ftz_f32(float x) { return flushed(exp2f(x)); }

/* These read and give only the high word. */
static double high_word(double x) {
  uint64_t bits;
  memcpy(&bits, &x, sizeof bits);
  bits &= ~(uint64_t)UINT32_MAX;
  memcpy(&x, &bits, sizeof bits);
  return x;
}

double heddle_nvvm_rcp_approx_ftz_d(double x) {
  return high_word(1 / high_word(x));
}

double heddle_nvvm_rsqrt_approx_ftz_d(double x) {
  return high_word(1 / sqrt(high_word(x)));
}

bool heddle_nvvm_isspacep_local(const void *address) {
  return fiber_stack_holds(address);
}

#define AXIS(name, number)                                                     \
  uint32_t heddle_nvvm_read_ptx_sreg_tid_##name(void) {                        \
    return heddle_port_thread(number);                                         \
  }                                                                            \
  uint32_t heddle_nvvm_read_ptx_sreg_ntid_##name(void) {                       \
    return heddle_port_block_size(number);                                     \
  }

AXIS(x, 0)
AXIS(y, 1)
AXIS(z, 2)

/* In place of the shared variables that those passes declare on a GPU. */
void *heddle_port_spare_memory(void) {
  return (char *)heddle_port_block_note() + HEDDLE_BLOCK_NOTE_BYTES;
}

uint32_t heddle_nvvm_read_ptx_sreg_laneid(void) {
  return machine.thread->number % HEDDLE_WARP;
}

uint32_t heddle_nvvm_read_ptx_sreg_lanemask_lt(void) {
  return (1U << heddle_nvvm_read_ptx_sreg_laneid()) - 1;
}

static struct thread *lanes_of_warp(void) {
  return machine.thread - heddle_nvvm_read_ptx_sreg_laneid();
}

/* The lanes that come to this call within one round of turns run together. */
uint32_t heddle_nvvm_activemask(void) {
  struct thread *self = machine.thread, *lanes = lanes_of_warp();
  const void *call = self->gathering = __builtin_return_address(0);
  heddle_port_pause();
  if (!self->gathering)
    return self->gathered;
  uint32_t alive = self->block->warps[self->number / HEDDLE_WARP].alive;
  uint32_t mask = 0;
  for (uint32_t lane = 0; lane < HEDDLE_WARP; lane++)
    if (alive >> lane & 1 && lanes[lane].gathering == call)
      mask |= 1U << lane;
  for (uint32_t rest = mask; rest; rest &= rest - 1) {
    lanes[__builtin_ctz(rest)].gathering = NULL;
    lanes[__builtin_ctz(rest)].gathered = mask;
  }
  return mask;
}

void heddle_nvvm_bar_warp_sync(uint32_t mask) {
  heddle_port_warp_barrier(mask);
}

uint32_t heddle_nvvm_match_any_sync_i64(uint32_t mask, uint64_t value) {
  machine.thread->matched = value;
  heddle_port_warp_barrier(mask);
  uint32_t peers = 0;
  for (uint32_t rest = mask; rest; rest &= rest - 1)
    if (lanes_of_warp()[__builtin_ctz(rest)].matched == value)
      peers |= rest & -rest;
  heddle_port_warp_barrier(mask);
  return peers;
}

uint32_t heddle_nvvm_shfl_sync_idx_i32(uint32_t mask, uint32_t value,
                                       uint32_t source, uint32_t clamp) {
  (void)clamp;
  return heddle_port_shuffle(mask, value, source);
}
