// x86's vector intrinsics give the bits that they do on the host, as far as the
// host has them.
#include "check.h"

#include <immintrin.h>
#include <string.h>

enum { MOST_RESULTS = 64, BYTES = 64 };

struct results {
  int count;
  char bytes[MOST_RESULTS][BYTES];
};

#define KEEP(expression)                                                       \
  do {                                                                         \
    __auto_type result = (expression);                                         \
    memcpy(out->bytes[out->count++], &result, sizeof result);                  \
  } while (0)

#pragma omp declare target
static const float floats[32] = {1.5F, -2.5F, 0.5F, 4,  -0.0F, 9, 3e9F, -7.25F,
                                 2,    -2.5F, 8,    16, 0,     1, 25,   -1,
                                 6,    5,     4,    3,  2,     1, 7,    8};
static const double doubles[16] = {2.5, -3.5, 16, 0.25, -1e12, 7, 9, 1, 4, 6};
static const int ints[32] = {3, -9, 1 << 30, 7, -1, 0, 12, 5, 2, 8, -4, 1, 6};

static void use_sse2(struct results *out) {
  __m128 a = _mm_loadu_ps(floats), b = _mm_loadu_ps(floats + 6);
  __m128d c = _mm_loadu_pd(doubles), d = _mm_loadu_pd(doubles + 2);
  __m128i i = _mm_loadu_si128((const __m128i *)ints);
  KEEP(_mm_shuffle_ps(a, b, 0x9c));
  KEEP(_mm_shuffle_pd(c, d, 1));
  KEEP(_mm_shuffle_epi32(i, 0x1b));
  KEEP(_mm_unpackhi_ps(a, b));
  KEEP(_mm_unpacklo_pd(c, d));
  KEEP(_mm_unpacklo_epi32(i, _mm_slli_epi32(i, 3)));
  KEEP(_mm_movehl_ps(a, b));
  KEEP(_mm_movelh_ps(a, b));
  KEEP(_mm_loadh_pd(c, doubles + 5));
  KEEP(_mm_add_ss(a, b));
  KEEP(_mm_min_ps(a, b));
  KEEP(_mm_max_pd(c, d));
  KEEP(_mm_sqrt_pd(d));
  KEEP(_mm_andnot_ps(a, b));
  KEEP(_mm_xor_pd(c, d));
  KEEP(_mm_cmplt_ps(a, b));
  KEEP(_mm_cmpnge_pd(c, d));
  KEEP(_mm_movemask_ps(a));
  KEEP(_mm_cvtps_epi32(a));
  KEEP(_mm_cvttps_epi32(b));
  KEEP(_mm_cvtpd_epi32(c));
  KEEP(_mm_cvtepi32_pd(i));
  KEEP(_mm_cvtpd_ps(c));
  KEEP(_mm_mul_epu32(i, _mm_srli_epi64(i, 32)));
  KEEP(_mm_srai_epi32(i, 40));
  KEEP(_mm_srli_epi32(i, 40));
}

__attribute__((target("avx2,fma"))) static void use_avx2(struct results *out) {
  __m256 a = _mm256_loadu_ps(floats), b = _mm256_loadu_ps(floats + 8);
  __m256d c = _mm256_loadu_pd(doubles), d = _mm256_loadu_pd(doubles + 4);
  __m256i i = _mm256_loadu_si256((const __m256i *)ints);
  KEEP(_mm256_shuffle_ps(a, b, 0x4e));
  KEEP(_mm256_shuffle_pd(c, d, 6));
  KEEP(_mm256_permute_pd(c, 5));
  KEEP(_mm256_permute2f128_ps(a, b, 0x83));
  KEEP(_mm256_permute4x64_pd(c, 0x39));
  KEEP(_mm256_permutevar8x32_ps(a, i));
  KEEP(_mm256_unpackhi_pd(c, d));
  KEEP(_mm256_extractf128_ps(a, 1));
  KEEP(_mm256_insertf128_pd(c, _mm256_castpd256_pd128(d), 1));
  KEEP(_mm256_broadcast_ss(floats + 3));
  KEEP(_mm256_broadcast_pd((const __m128d *)doubles));
  KEEP(_mm256_movehdup_ps(a));
  KEEP(_mm256_blend_ps(a, b, 0xa5));
  KEEP(_mm256_blendv_pd(c, d, c));
  KEEP(_mm256_hadd_ps(a, b));
  KEEP(_mm256_addsub_pd(c, d));
  KEEP(_mm256_fmadd_ps(a, b, a));
  KEEP(_mm256_fnmadd_pd(c, d, c));
  KEEP(_mm256_fmaddsub_pd(c, d, c));
  KEEP(_mm256_floor_ps(a));
  KEEP(_mm256_round_pd(c, _MM_FROUND_CUR_DIRECTION));
  KEEP(_mm256_cmp_ps(a, b, _CMP_NGE_UQ));
  KEEP(_mm256_abs_epi32(i));
  KEEP(_mm256_min_epu32(i, _mm256_slli_epi32(i, 1)));
}

__attribute__((target("avx512f,avx512dq"))) static void
use_avx512(struct results *out) {
  __m512 a = _mm512_loadu_ps(floats), b = _mm512_loadu_ps(floats + 8);
  __m512d c = _mm512_loadu_pd(doubles), d = _mm512_loadu_pd(doubles + 2);
  KEEP(_mm512_mask_add_ps(b, 0x5a5a, a, b));
  KEEP(_mm512_mask_fmadd_pd(c, 0x33, d, c));
  KEEP(_mm512_max_pd(c, d));
  KEEP(_mm512_set1_pd(doubles[1]));
  KEEP(_mm512_xor_ps(a, b));
  KEEP(_mm512_shuffle_f32x4(a, b, 0x72));
  KEEP(_mm512_unpacklo_pd(c, d));
  KEEP(_mm512_extractf64x4_pd(c, 1));
  KEEP(_mm512_insertf32x4(a, _mm512_extractf32x4_ps(b, 3), 2));
  KEEP(_mm512_mask_blend_pd(_mm512_cmp_pd_mask(c, d, _CMP_LT_OQ), c, d));
  KEEP(_mm512_roundscale_ps(a, 0x12));
}

static void use_all(struct results *out, int level) {
  use_sse2(out);
  if (level > 0)
    use_avx2(out);
  if (level > 1)
    use_avx512(out);
}
#pragma omp end declare target

int main(void) {
  static struct results on_host, on_device;
  int level = !__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")
                  ? 0
              : __builtin_cpu_supports("avx512dq") ? 2
                                                   : 1;
  use_all(&on_host, level);
#pragma omp target map(on_device)
  use_all(&on_device, level);
  CHECK_EQ(on_device.count, on_host.count);
  for (int i = 0; i < on_host.count; i++)
    if (memcmp(on_device.bytes[i], on_host.bytes[i], BYTES) != 0)
      CHECK_FAIL("result %d differs", i);
}
