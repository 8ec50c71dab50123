/* Context selectors that ask about the device. GCC leaves those to its own
   offload compiler, or matches them against the host if it has none. We keep
   its front ends from settling them, and then have it match each twice:

     x = f(y);     becomes     if (heddle_on_device())
                                 x = f_for_gpus(y);    with our device posing
                               else                    as the host
                                 x = f(y); */
#ifndef HEDDLE_VARIANTS_H
#define HEDDLE_VARIANTS_H

#include "plugin/build.h"

enum side { ON_HOST, ON_DEVICE };

/* selectors.cc */
void set_device_isa(const char *isa);
void watch_selectors();
/* If GCC could not be patched: errors for those that it may have got wrong. */
void refuse_lost_selectors(bool has_device_code);
/* Whether the device could be given the wrong variant if GCC chose alone. */
bool needs_both_sides(tree selector);
/* The expression for whether a device NUMBER is one of ours. */
tree is_our_device(tree number);
tree default_device();

/* While one lasts, GCC matches selectors against that side. It may put off the
   choice until it has cloned a declare simd function, unless IS_FINAL. */
class pose {
public:
  pose(side which, bool is_final);
  ~pose();
  pose(const pose &) = delete;
  pose &operator=(const pose &) = delete;

private:
  side former_side;
  tree former_attributes;
};

/* These gimplify NODE and return true, or leave it to GCC. */
bool split_variant_call(tree *node, gimple_seq *before); /* calls.cc */
bool split_metadirective(tree *node,
                         gimple_seq *before); /* metadirectives.cc */

#endif
