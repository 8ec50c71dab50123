/* The links of std::list, a ring that has the list's own node in it. */
#include "runtime/c/libc.h"

#define MEMBER(name) _ZNSt8__detail15_List_node_base##name

struct node {
  struct node *next, *previous;
};

static void join(struct node *first, struct node *second) {
  first->next = second;
  second->previous = first;
}

void MEMBER(7_M_hookEPS0_)(struct node *self, struct node *next) {
  join(next->previous, self);
  join(self, next);
}

void MEMBER(9_M_unhookEv)(struct node *self) {
  join(self->previous, self->next);
}

/* Moves the nodes from FIRST up to END to just before SELF. */
void MEMBER(11_M_transferEPS0_S1_)(struct node *self, struct node *first,
                                   struct node *end) {
  if (self == end || first == end)
    return;
  struct node *last = end->previous;
  join(first->previous, end);
  join(self->previous, first);
  join(last, self);
}

void MEMBER(10_M_reverseEv)(struct node *self) {
  struct node *node = self;
  do {
    *node = (struct node){node->previous, node->next};
    node = node->previous;
  } while (node != self);
}

/* Gives HEAD the nodes that FORMER had, when its links were LINKS. */
static void take_over(struct node *head, const struct node *former,
                      struct node links) {
  bool is_empty = links.next == former;
  join(head, is_empty ? head : links.next);
  join(is_empty ? head : links.previous, head);
}

void MEMBER(4swapERS0_S1_)(struct node *left, struct node *right) {
  struct node links = *left;
  take_over(left, right, *right);
  take_over(right, left, links);
}
