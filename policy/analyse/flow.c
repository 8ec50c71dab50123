#include "policy/analyse/flow.h"

#include "policy/ir/cycles.h"

static void note_place(void *context, const struct block_place *place) {
  struct flow *flow = context;
  struct block_place *copy = NEW(struct block_place);
  *copy = *place;
  list_add(&flow->blocks, place->block);
  map_put(&flow->places, place->block, copy);
}

struct flow flow_of(LLVMValueRef function) {
  struct flow flow = {0};
  visit_blocks(function, note_place, &flow);
  return flow;
}

static const struct block_place *place_of(const struct flow *flow,
                                          LLVMBasicBlockRef block) {
  return map_get(&flow->places, block);
}

bool block_dominates(const struct flow *flow, LLVMBasicBlockRef first,
                     LLVMBasicBlockRef second) {
  return place_of(flow, first)->entered <= place_of(flow, second)->entered &&
         place_of(flow, second)->left <= place_of(flow, first)->left;
}

bool block_post_dominates(const struct flow *flow, LLVMBasicBlockRef second,
                          LLVMBasicBlockRef first) {
  while (first && first != second)
    first = place_of(flow, first)->post_dominator;
  return first;
}

LLVMBasicBlockRef common_dominator(const struct flow *flow,
                                   LLVMBasicBlockRef one,
                                   LLVMBasicBlockRef other) {
  while (!block_dominates(flow, one, other))
    one = place_of(flow, one)->dominator;
  return one;
}

bool comes_after(const struct flow *flow, LLVMBasicBlockRef second,
                 LLVMBasicBlockRef first) {
  while (first && !block_dominates(flow, first, second))
    first = place_of(flow, first)->post_dominator;
  return first;
}

LLVMBasicBlockRef loop_around(const struct flow *flow,
                              LLVMBasicBlockRef block) {
  return place_of(flow, block)->header;
}

bool is_as_deep(const struct flow *flow, LLVMBasicBlockRef inner,
                LLVMBasicBlockRef outer) {
  LLVMBasicBlockRef header = loop_around(flow, inner);
  while (header && header != loop_around(flow, outer))
    header = place_of(flow, header)->outer_header;
  return header == loop_around(flow, outer);
}
