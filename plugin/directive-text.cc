#include "plugin/directive-text.h"

enum { CONTINUATION_COLUMN = 5 };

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

std::string target_directive_at(location_t location) {
  expanded_location place = expand_location(location);
  return place.file ? directive_at(lines_of(place.file), place.line) : "";
}

static std::string without_spaces_or_quotes(std::string line) {
  auto is_dropped = [](char c) { return ISSPACE(c) || c == '"' || c == '\''; };
  line.erase(std::remove_if(line.begin(), line.end(), is_dropped), line.end());
  return line;
}

static void search_lines(const line_map_ordinary *map, location_t end,
                         std::initializer_list<const char *> phrases,
                         std::vector<location_t> *found) {
  const std::vector<std::string> &lines = lines_of(LINEMAP_FILE(map));
  size_t last = MIN(SOURCE_LINE(map, end), lines.size());
  bool continues = false;
  for (size_t number = MAX(map->to_line, 1); number <= last; number++) {
    std::string text = without_spaces_or_quotes(lines[number - 1]);
    bool is_directive =
        continues || text[0] == '#' || !directive_in(lines[number - 1]).empty();
    auto is_in_text = [&text](const char *words) {
      return text.find(words) != std::string::npos;
    };
    if (is_directive && std::any_of(phrases.begin(), phrases.end(), is_in_text))
      found->push_back(
          linemap_position_for_line_and_column(line_table, map, number, 0));
    continues = is_directive && !text.empty() && text.back() == '\\';
  }
}

std::vector<location_t>
directives_with(std::initializer_list<const char *> phrases) {
  std::vector<location_t> found;
  unsigned count = LINEMAPS_ORDINARY_USED(line_table);
  for (unsigned i = 0; i < count; i++) {
    const line_map_ordinary *map = LINEMAPS_ORDINARY_MAP_AT(line_table, i);
    location_t end = i + 1 < count ? map[1].start_location - 1
                                   : line_table->highest_location;
    if (LINEMAP_FILE(map) && !LINEMAP_SYSP(map) && end >= map->start_location)
      search_lines(map, end, phrases, &found);
  }
  return found;
}
