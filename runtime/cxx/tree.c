/* The red-black trees of std::map and std::set. A tree's header is a red node
   whose parent is the root, and whose children are the first and last nodes. */
#include "runtime/c/libc.h"

enum side { LEFT, RIGHT };
enum colour { RED, BLACK };

struct node {
  enum colour colour;
  struct node *parent;
  struct node *children[2];
};

static bool is_red(const struct node *node) {
  return node && node->colour == RED;
}

static struct node *furthest(struct node *node, enum side side) {
  while (node->children[side])
    node = node->children[side];
  return node;
}

static bool is_header(const struct node *node) {
  return is_red(node) && node->parent->parent == node;
}

/* The header comes after the last node. */
static struct node *neighbour(struct node *node, enum side side) {
  if (is_header(node))
    return node->children[!side];
  if (node->children[side])
    return furthest(node->children[side], !side);
  while (!is_header(node->parent) && node == node->parent->children[side])
    node = node->parent;
  return node->parent;
}

#define DEFINE_STEPS(qualifier)                                                \
  struct node *_ZSt18_Rb_tree_increment##qualifier##St18_Rb_tree_node_base(    \
      struct node *node) {                                                     \
    return neighbour(node, RIGHT);                                             \
  }                                                                            \
  struct node *_ZSt18_Rb_tree_decrement##qualifier##St18_Rb_tree_node_base(    \
      struct node *node) {                                                     \
    return neighbour(node, LEFT);                                              \
  }

DEFINE_STEPS(P)
DEFINE_STEPS(PK)

static enum side side_of(const struct node *node) {
  return node == node->parent->children[RIGHT];
}

/* Hangs HEIR, which may be null, where NODE hangs. */
static void replace(struct node *header, const struct node *node,
                    struct node *heir) {
  if (node->parent == header)
    header->parent = heir;
  else
    node->parent->children[side_of(node)] = heir;
  if (heir)
    heir->parent = node->parent;
}

static void adopt(struct node *parent, enum side side, struct node *child) {
  parent->children[side] = child;
  if (child)
    child->parent = parent;
}

/* Moves NODE down to SIDE, and its other child up. */
static void rotate(struct node *header, struct node *node, enum side side) {
  struct node *riser = node->children[!side];
  replace(header, node, riser);
  adopt(node, !side, riser->children[side]);
  adopt(riser, side, node);
}

/* NODE is red, and its parent may be too. */
static void part_reds(struct node *header, struct node *node) {
  while (node->parent != header && is_red(node->parent)) {
    struct node *parent = node->parent;
    struct node *grandparent = parent->parent;
    enum side side = side_of(parent);
    struct node *uncle = grandparent->children[!side];
    grandparent->colour = RED;
    if (is_red(uncle)) {
      parent->colour = uncle->colour = BLACK;
      node = grandparent;
      continue;
    }
    if (side_of(node) != side)
      rotate(header, parent, side);
    grandparent->children[side]->colour = BLACK;
    rotate(header, grandparent, !side);
    break;
  }
  header->parent->colour = BLACK;
}

OUT_OF_LINE void
_ZSt29_Rb_tree_insert_and_rebalancebPSt18_Rb_tree_node_baseS0_RS_(
    uint8_t goes_left, struct node *node, struct node *parent,
    struct node *header) {
  enum side side = goes_left ? LEFT : RIGHT;
  *node = (struct node){.colour = RED, .parent = parent};
  if (parent == header) {
    header->parent = header->children[LEFT] = header->children[RIGHT] = node;
  } else {
    parent->children[side] = node;
    if (parent == header->children[side])
      header->children[side] = node;
  }
  part_reds(header, node);
}

/* The paths through NODE, a child of PARENT or null, lack one black node. */
static void restore_black(struct node *header, struct node *parent,
                          struct node *node) {
  while (parent != header && !is_red(node)) {
    enum side side = node == parent->children[LEFT] ? LEFT : RIGHT;
    if (is_red(parent->children[!side])) {
      parent->children[!side]->colour = BLACK;
      parent->colour = RED;
      rotate(header, parent, side);
    }
    struct node *sibling = parent->children[!side];
    __builtin_assume(sibling); /* its paths have the black node */
    if (!is_red(sibling->children[LEFT]) && !is_red(sibling->children[RIGHT])) {
      sibling->colour = RED;
      node = parent;
      parent = node->parent;
      continue;
    }
    if (!is_red(sibling->children[!side])) {
      rotate(header, sibling, !side);
      sibling = sibling->parent;
    }
    sibling->colour = parent->colour;
    parent->colour = sibling->children[!side]->colour = BLACK;
    rotate(header, parent, side);
    return;
  }
  if (node)
    node->colour = BLACK;
}

OUT_OF_LINE struct node *
_ZSt28_Rb_tree_rebalance_for_erasePSt18_Rb_tree_node_baseRS_(
    struct node *node, struct node *header) {
  for (int side = LEFT; side <= RIGHT; side++)
    if (node == header->children[side])
      header->children[side] = neighbour(node, !side);

  /* With two children, NODE gives its place and colour to its successor. */
  struct node *unhooked = node->children[LEFT] && node->children[RIGHT]
                              ? furthest(node->children[RIGHT], LEFT)
                              : node;
  struct node *orphan = unhooked->children[!unhooked->children[LEFT]];
  struct node *parent = unhooked->parent == node ? unhooked : unhooked->parent;
  bool was_black = !is_red(unhooked);
  replace(header, unhooked, orphan);
  if (unhooked != node) {
    replace(header, node, unhooked);
    adopt(unhooked, LEFT, node->children[LEFT]);
    adopt(unhooked, RIGHT, node->children[RIGHT]);
    unhooked->colour = node->colour;
  }
  if (was_black)
    restore_black(header, parent, orphan);
  return node;
}
