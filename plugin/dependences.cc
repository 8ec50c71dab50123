/* gfortran, from 12 to 15 at least, drops the depend clauses of a combined
   target construct. Only the source shows whether there were any. */
#include "plugin/twin.h"

#include "image.h"

enum { FLAGS_ARGUMENT = 6, DEPEND_ARGUMENT = 7, CONTINUATION_COLUMN = 5 };

/* In lower case. None if the file cannot be read. */
static const std::vector<std::string> &lines_of(const char *path) {
  static std::map<std::string, std::vector<std::string>> files;
  std::vector<std::string> &lines = files[path];
  if (FILE *file = lines.empty() ? fopen(path, "r") : NULL) {
    lines.emplace_back();
    for (int c; (c = getc(file)) != EOF;)
      if (c == '\n')
        lines.emplace_back();
      else
        lines.back() += TOLOWER(c);
    fclose(file);
  }
  return lines;
}

/* What follows the sentinel, without a comment or spaces around it. */
static std::string directive_in(const std::string &line) {
  size_t sentinel = line.find_first_not_of(" \t") + 1;
  if (!sentinel || line.compare(sentinel, strlen("$omp"), "$omp") != 0)
    return "";
  std::string text = line.substr(sentinel + strlen("$omp"));
  text = text.substr(0, text.find('!'));
  text.erase(text.find_last_not_of(" \t\r") + 1);
  return text.erase(0, text.find_first_not_of(" \t"));
}

static bool continues_in_fixed_form(const std::string &line) {
  return line.find("$omp") == 1 && !strchr(" \t0", line[CONTINUATION_COLUMN]);
}

/* The whole of the target directive that has line NUMBER, or nothing. */
static std::string directive_at(const std::vector<std::string> &lines,
                                size_t number) {
  size_t first = number - 1;
  if (first >= lines.size() || directive_in(lines[first]).empty())
    return "";
  while (first && directive_in(lines[first]).rfind("target", 0) != 0)
    first--;
  std::string text = directive_in(lines[first]);
  for (size_t next = first + 1; !text.empty() && next < lines.size(); next++) {
    std::string more = directive_in(lines[next]);
    if (more.empty())
      continue;
    if (text.back() != '&' && !continues_in_fixed_form(lines[next]))
      break;
    text += ' ' + more.substr(continues_in_fixed_form(lines[next]));
  }
  return text;
}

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
  if (!lang_GNU_Fortran() ||
      !integer_zerop(gimple_call_arg(launch, DEPEND_ARGUMENT)))
    return false;
  expanded_location place = expand_location(gimple_location(launch));
  return !place.file || !has_only_other_clauses(
                            directive_at(lines_of(place.file), place.line));
}

void vouch_for_dependences(gcall *launch) {
  tree flags = gimple_call_arg(launch, FLAGS_ARGUMENT);
  unsigned verdict = may_have_lost_dependences(launch)
                         ? HEDDLE_DEPENDENCES_LOST
                         : HEDDLE_DEPENDENCES_WHOLE;
  gimple_call_set_arg(
      launch, FLAGS_ARGUMENT,
      build_int_cstu(TREE_TYPE(flags), tree_to_uhwi(flags) | verdict));
}
