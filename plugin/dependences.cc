/* gfortran, from 12 to 15 at least, drops the depend clauses of a combined
   target construct. Only the source shows whether there were any. */
#include "plugin/twin.h"

#include "image.h"
#include "plugin/directive-text.h"
#include "plugin/openacc/openacc.h"

/* Any other word may be a macro that stands for a depend clause. */
static bool has_only_other_clauses(const std::string &directive) {
  static const std::string known =
      " target teams distribute parallel do simd loop aligned allocate bind "
      "collapse default defaultmap device dist_schedule firstprivate "
      "has_device_addr if in_reduction is_device_ptr lastprivate linear map "
      "nontemporal nowait num_teams num_threads order ordered private "
      "proc_bind reduction safelen schedule shared simdlen thread_limit ";
  std::string word;
  int depth = 0;
  for (char c : directive + ' ') {
    if (depth == 0 && ISIDNUM(c)) {
      word += c;
      continue;
    }
    if (!word.empty() && known.find(' ' + word + ' ') == std::string::npos)
      return false;
    word.clear();
    depth += (c == '(') - (c == ')');
  }
  return !directive.empty() && depth == 0;
}

static bool may_have_lost_dependences(const gcall *launch) {
  if (!lang_GNU_Fortran() || openacc::is_translated(gimple_location(launch)) ||
      !integer_zerop(gimple_call_arg(launch, DEPEND_ARGUMENT)))
    return false;
  return !has_only_other_clauses(target_directive_at(gimple_location(launch)));
}

void flag_lost_dependences(gcall *launch) {
  if (may_have_lost_dependences(launch))
    add_launch_flag(launch, HEDDLE_DEPENDENCES_LOST);
}
