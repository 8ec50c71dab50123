#include "policy/remarks.h"
#include "policy/passes.h"

static const char *width_of(const struct menu *menu,
                            const struct heddle_plan *plan) {
  if (plan->span == HEDDLE_SPAN_GRID)
    return "the whole grid";
  if (plan->tiled)
    return "tiles";
  uint32_t width = plan->width || plan->scheme == HEDDLE_FLAT
                       ? plan->width
                       : menu->forced_width;
  if (width)
    return text("width %u", width);
  return text("width up to %u",
              plan->span == HEDDLE_SPAN_WARP ? 32 : plan->most_threads);
}

static const char *plans_of(const struct menu *menu) {
  const char *all = "";
  for (uint32_t i = 0; i < menu->count; i++) {
    const struct heddle_plan *plan = &menu->plans[i];
    all =
        text("%s%s%s (%s%s%s)", all, i ? " or " : "", scheme_name(plan->scheme),
             width_of(menu, plan),
             plan->coarsen > 1 ? text(", %u iterations a thread", plan->coarsen)
                               : "",
             plan->lanes ? ", simd on lanes" : "");
  }
  return all;
}

static void remark_on_simd(LLVMValueRef region, const struct nest *nest) {
  for (size_t i = 0; i < nest->loop_count; i++) {
    const struct nest_loop *loop = &nest->loops[i];
    if (loop->levels == HEDDLE_LANES && loop->lanes_refusal)
      report(region, "missed", "the simd loop at line %u runs on one lane: %s",
             loop->line, loop->lanes_refusal);
  }
}

void explain(LLVMValueRef region, const struct nest *nest,
             const struct options *options, const struct decision *decision) {
  if (decision->scheme_refusal)
    report(region, "warning", "-fheddle-scheme=%s does not apply here: %s",
           scheme_name(options->scheme), decision->scheme_refusal);
  if (decision->width_refusal)
    report(region, "warning", "-fheddle-width=%u does not apply here: %s",
           options->width, decision->width_refusal);
  if (!options->remarks)
    return;
  report(region, "optimized", "%s: %s", plans_of(&decision->menu),
         decision->reason);
  remark_on_simd(region, nest);
}
