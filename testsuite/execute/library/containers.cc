// The containers whose workings libstdc++ compiles, against the host's.
// LEVELS: -O2
#include <list>
#include <map>
#include <random>
#include <unordered_map>

#include "check.h"

enum { STEPS = 3000, KEYS = 200 };

template <typename Iterator>
static size_t digest(size_t state, Iterator place, Iterator end) {
  for (; place != end; ++place)
    state = state * 31 + place->first + 7 * place->second;
  return state;
}

// The black nodes on every path down, or -1 if the tree is out of balance.
static int black_height(const std::_Rb_tree_node_base *node, bool under_red) {
  if (!node)
    return 0;
  bool is_red = node->_M_color == std::_S_red;
  int left = black_height(node->_M_left, is_red);
  int right = black_height(node->_M_right, is_red);
  return left < 0 || left != right || (is_red && under_red) ? -1
                                                            : left + !is_red;
}

static size_t exercise_maps() {
  std::minstd_rand random(1);
  std::map<int, int> tree;
  std::unordered_map<int, int> table;
  size_t state = 0;
  for (int step = 0; step < STEPS; step++) {
    int key = static_cast<int>(random() % (step < STEPS / 10 ? 3 : KEYS));
    if (random() % 2) {
      tree[key] = table[key] = step;
    } else {
      CHECK_EQ(tree.erase(key), table.erase(key));
    }
    CHECK(black_height(tree.end()._M_node->_M_parent, true) >= 0);
    if (step < STEPS / 10 || step % 100 == 0)
      state = digest(digest(state, tree.begin(), tree.end()), tree.rbegin(),
                     tree.rend());
  }
  for (const auto &[key, value] : tree)
    CHECK_EQ(table.at(key), value);
  CHECK(table.load_factor() <= table.max_load_factor());
  return state + std::hash<double>()(0.1) +
         std::_Hash_bytes("eleven long", 11, 5);
}

static size_t exercise_lists() {
  std::list<std::pair<int, int>> first;
  std::list<std::pair<int, int>> second;
  for (int i = 0; i < 20; i++)
    first.emplace_front(i * 7 % 20, i);
  first.swap(second);
  second.sort();
  second.pop_back();
  first.splice(first.end(), second, std::next(second.begin(), 5), second.end());
  first.reverse();
  first.swap(second);
  return digest(digest(0, first.begin(), first.end()), second.rbegin(),
                second.rend());
}

static double draw() {
  std::minstd_rand small(3);
  std::mt19937_64 large(4);
  return std::uniform_real_distribution<double>(0, 1)(small) +
         std::uniform_real_distribution<float>(0, 1)(large);
}

int main() {
  size_t maps = 0;
  size_t lists = 0;
  double drawn = 0;
#pragma omp target map(from : maps, lists, drawn)
  {
    maps = exercise_maps();
    lists = exercise_lists();
    drawn = draw();
  }
  CHECK_EQ(maps, exercise_maps());
  CHECK_EQ(lists, exercise_lists());
  CHECK_NEAR(drawn, draw(), 1e-15);
}
