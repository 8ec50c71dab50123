#include "plugin/directive-text.h"

enum { CONTINUATION_COLUMN = 5, MOST_LINES = 256 /* of a statement */ };

/* None if the file cannot be read. */
static const std::vector<std::string> &lines_of(const char *path) {
  static std::map<std::string, std::vector<std::string>> files;
  std::vector<std::string> &lines = files[path];
  if (FILE *file = lines.empty() ? fopen(path, "r") : NULL) {
    lines.emplace_back();
    for (int c; (c = getc(file)) != EOF;)
      if (c == '\n')
        lines.emplace_back();
      else
        lines.back() += (char)c;
    fclose(file);
  }
  return lines;
}

static std::string in_lower_case(std::string text) {
  for (char &c : text)
    c = TOLOWER(c);
  return text;
}

/* What follows the sentinel, without a comment or spaces around it. */
static std::string directive_in(std::string line) {
  line = in_lower_case(line);
  size_t sentinel = line.find_first_not_of(" \t") + 1;
  if (!sentinel || line.compare(sentinel, strlen("$omp"), "$omp") != 0)
    return "";
  std::string text = line.substr(sentinel + strlen("$omp"));
  text = text.substr(0, text.find('!'));
  text.erase(text.find_last_not_of(" \t\r") + 1);
  return text.erase(0, text.find_first_not_of(" \t"));
}

static bool continues_in_fixed_form(const std::string &line) {
  return in_lower_case(line).find("$omp") == 1 &&
         !strchr(" \t0", line[CONTINUATION_COLUMN]);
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

std::string fortran_statement_at(location_t location) {
  expanded_location place = expand_location(location);
  if (!place.file)
    return "";
  std::vector<std::string> statements;
  bool continues = false;
  const std::vector<std::string> &lines = lines_of(place.file);
  for (size_t number = MAX(place.line - MOST_LINES, 0); number < lines.size();
       number++) {
    std::string text =
        in_lower_case(lines[number].substr(0, lines[number].find('!')));
    size_t start = text.find_first_not_of(" \t\r");
    if (start == std::string::npos || text[0] == '#')
      continue;
    bool is_marked = start == CONTINUATION_COLUMN && !ISALPHA(text[start]);
    if (!continues && !is_marked && number >= (size_t)place.line)
      break;
    if ((!continues && !is_marked) || statements.empty())
      statements.emplace_back();
    statements.back() += text.substr(start + is_marked);
    continues = text[text.find_last_not_of(" \t\r")] == '&';
  }
  return statements.empty() ? "" : statements.back();
}

/* As it is written but for comments. */
static std::string pragma_at(location_t location) {
  expanded_location place = expand_location(location);
  std::string text;
  if (!place.file)
    return text;
  const std::vector<std::string> &lines = lines_of(place.file);
  for (size_t next = place.line - 1; next < lines.size(); next++) {
    text += lines[next].substr(0, lines[next].find("//"));
    text.erase(text.find_last_not_of(" \t\r") + 1);
    if (text.empty() || text.back() != '\\')
      break;
    text.pop_back();
  }
  for (size_t start; (start = text.find("/*")) != std::string::npos;)
    text.erase(start, MIN(text.find("*/", start), text.size()) + 2 - start);
  return text.find('#') != std::string::npos ? text : "";
}

std::vector<std::string> split(const std::string &text, char separator) {
  std::vector<std::string> parts(1);
  int depth = 0;
  for (char c : text) {
    depth += (c == '(' || c == '[') - (c == ')' || c == ']');
    if (c == separator && depth == 0)
      parts.emplace_back();
    else
      parts.back() += c;
  }
  return parts;
}

std::vector<std::pair<std::string, std::string>>
groups_in(const std::string &text, char open, char close) {
  std::vector<std::pair<std::string, std::string>> groups(1);
  int depth = 0;
  for (char c : text) {
    depth -= c == close;
    if (depth)
      groups.back().second += c;
    else if (c == close)
      groups.emplace_back();
    else if (c != open && !ISSPACE(c))
      groups.back().first += c;
    depth += c == open;
  }
  groups.pop_back();
  return groups;
}

static bool is_openacc(const std::string &pragma) {
  return pragma.find("acc") < pragma.find('(');
}

std::vector<std::string> items_at(location_t location) {
  std::vector<std::string> items;
  std::string text = pragma_at(location);
  for (auto &[name, list] : groups_in(text, '(', ')'))
    for (const std::string &kind : split(
             is_openacc(text)
                 ? "copy,copyin,copyout,create,delete,present,self,host,device"
                 : "map,to,from",
             ','))
      if (name.size() >= kind.size() &&
          name.substr(name.size() - kind.size()) == kind &&
          name.find("defaultmap") == std::string::npos)
        for (const std::string &item : split(split(list, ':').back(), ','))
          items.push_back(item);
  return items;
}

bool is_openacc_at(location_t location) {
  return is_openacc(pragma_at(location));
}

bool is_combined_openacc(location_t location) {
  std::string text = pragma_at(location);
  return is_openacc(text) && text.find("loop") < text.find('(');
}

/* In lower case, without spaces, quotes or the marks of continuation. */
static std::string squeezed(const std::string &line) {
  std::string text;
  for (char c : line)
    if (!ISSPACE(c) && !strchr("\"'\\&", c))
      text += TOLOWER(c);
  return text;
}

/* The lines of MAP, up to END, on which one of the PHRASES ends. */
static void search_lines(const line_map_ordinary *map, location_t end,
                         std::initializer_list<const char *> phrases,
                         std::vector<location_t> *found) {
  const std::vector<std::string> &lines = lines_of(LINEMAP_FILE(map));
  size_t last = MIN(SOURCE_LINE(map, end), lines.size());
  std::string text;
  for (size_t number = MAX(map->to_line, 1); number <= last; number++) {
    const std::string &line = lines[number - 1];
    size_t start = text.size();
    text += squeezed(lang_GNU_Fortran() && line[0] != '#'
                         ? directive_in(line)
                         : line.substr(0, line.find("//")));
    auto ends_here = [&](const char *phrase) {
      return text.find(phrase, start - MIN(start, strlen(phrase) - 1)) !=
             std::string::npos;
    };
    if (std::any_of(phrases.begin(), phrases.end(), ends_here))
      found->push_back(
          linemap_position_for_line_and_column(line_table, map, number, 0));
  }
}

bool can_read_source() { return !lines_of(main_input_filename).empty(); }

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
