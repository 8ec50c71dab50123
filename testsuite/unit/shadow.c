#include "libgomp-nvptx/memory/shadow.h"
#include "libgomp-nvptx/libgomp.h"
#include "testsuite/unit/parts/suite.h"

#include <string.h>

enum { TO = 1, TOFROM = 3, ATTACH = 0x50, SLOTS = 3, BLOCK_BYTES = 256 };

static uint64_t slots[SHADOW_BYTES / sizeof(uint64_t)];
static char memory[3 * BLOCK_BYTES], host[4096];
static char *const block = memory + BLOCK_BYTES;
static struct shadow shadow = {(char *)slots, block, BLOCK_BYTES, false};

static void *addresses[SLOTS];
static size_t sizes[SLOTS];
static unsigned short kinds[SLOTS];
static uint8_t uses[SLOTS];
static struct maps maps = {0, addresses, sizes, kinds};
static struct heddle_region region = {.slot_uses = uses};

static void add(unsigned short kind, uint8_t use, int host_offset,
                int block_offset, size_t size) {
  size_t slot = maps.count++;
  region.slot_count++;
  kinds[slot] = kind | 3 << MAP_ALIGNMENT_SHIFT;
  uses[slot] = use;
  addresses[slot] = host + host_offset;
  slots[slot] = (uintptr_t)(block + block_offset);
  sizes[slot] = size;
}

/* Upload, Writes, Download and Redirect, by their initials. */
static const char *plan(void) {
  static char text[5];
  struct shadow_plan plan = plan_shadow(&shadow, &region, &maps, slots);
  text[0] = plan.upload ? 'U' : '-';
  text[1] = plan.device_writes ? 'W' : '-';
  text[2] = plan.download ? 'D' : '-';
  text[3] = plan.redirect ? 'R' : '-';
  return text;
}

START_TEST(inputs_need_no_copy) {
  add(MAP_FIRSTPRIVATE, HEDDLE_SLOT_UNUSED, 0, 32, 8);
  add(MAP_EMPTY_SECTION, HEDDLE_SLOT_ANY, 100, BLOCK_BYTES, 0);
  add(TOFROM, HEDDLE_SLOT_UNUSED, 200, 40, 8);
  ck_assert_str_eq(plan(), "----");
  region.traits = HEDDLE_READS_SLOTS;
  ck_assert_str_eq(plan(), "U---");
}
END_TEST

START_TEST(a_private_copy_never_comes_back) {
  add(MAP_FIRSTPRIVATE, HEDDLE_SLOT_ANY, 0, 32, 8);
  ck_assert_str_eq(plan(), "U---");
}
END_TEST

START_TEST(a_written_object_comes_back_if_wanted) {
  add(TO, HEDDLE_SLOT_ANY, 0, 32, 8);
  ck_assert_str_eq(plan(), "UW--");
  add(TOFROM | MAP_IMPLICIT_BITS, HEDDLE_SLOT_RESULT, 100, 40, 8);
  ck_assert_str_eq(plan(), "UWD-");
}
END_TEST

START_TEST(a_result_goes_to_the_shadow) {
  add(TOFROM, HEDDLE_SLOT_RESULT, 0, 32, 8);
  ck_assert_str_eq(plan(), "---R");
  add(TOFROM, HEDDLE_SLOT_READ, 100, 40, 8);
  ck_assert_str_eq(plan(), "U--R");
  redirect_results(&shadow, &region, slots);
  ck_assert_uint_eq(slots[0], (uintptr_t)shadow.bytes + 32);
  ck_assert_uint_eq(slots[1], (uintptr_t)block + 40);
}
END_TEST

START_TEST(an_alias_keeps_a_result_on_the_device) {
  add(TOFROM, HEDDLE_SLOT_RESULT, 8, 40, 8);
  add(MAP_EMPTY_SECTION, HEDDLE_SLOT_READ, 0, 32, 0);
  ck_assert_str_eq(plan(), "UWD-");
}
END_TEST

START_TEST(a_struct_may_start_before_the_block) {
  add(MAP_STRUCT, HEDDLE_SLOT_ANY, 0, -168, 1);
  add(TOFROM, HEDDLE_SLOT_UNUSED, 200, 32, 8);
  ck_assert_str_eq(plan(), "UWD-");
}
END_TEST

START_TEST(a_stored_pointer_may_be_written_through) {
  add(TO, HEDDLE_SLOT_READ, 0, 32, 16);
  add(TOFROM, HEDDLE_SLOT_UNUSED, 100, 48, 8);
  add(ATTACH, HEDDLE_SLOT_UNUSED, 1, 33, 0);
  ck_assert_str_eq(plan(), "U---");
  sizes[2] = 800;
  ck_assert_str_eq(plan(), "UWD-");
  sizes[2] = 0;
  memcpy(shadow.bytes + 33, &slots[1], sizeof *slots);
  ck_assert_str_eq(plan(), "UWD-");
}
END_TEST

START_TEST(so_may_one_stored_elsewhere) {
  add(TOFROM, HEDDLE_SLOT_UNUSED, 0, 32, 8);
  shadow.escaped = true;
  ck_assert_str_eq(plan(), "UWD-");
}
END_TEST

int main(void) {
  return RUN_TESTS(
      "shadow", inputs_need_no_copy, a_private_copy_never_comes_back,
      a_written_object_comes_back_if_wanted, a_result_goes_to_the_shadow,
      an_alias_keeps_a_result_on_the_device,
      a_struct_may_start_before_the_block,
      a_stored_pointer_may_be_written_through, so_may_one_stored_elsewhere);
}
