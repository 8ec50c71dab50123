/* GCC's headers, in the order that they need, and the differences between its
   versions. Every file of the plugin includes this first. */
#ifndef HEDDLE_GCC_H
#define HEDDLE_GCC_H

#define INCLUDE_ALGORITHM
#define INCLUDE_MAP
#define INCLUDE_MEMORY
#define INCLUDE_SET
#define INCLUDE_STRING
#define INCLUDE_VECTOR
#include <gcc-plugin.h>

#include <backend.h>
#include <target.h>
#include <tree.h>

#include <gimple.h>
#include <memmodel.h>
#include <tree-pass.h>

#include <ssa.h>

#include <attribs.h>
#include <builtins.h>
#include <calls.h>
#include <cfganal.h>
#include <cfgloop.h>
#include <cgraph.h>
#include <context.h>
#include <diagnostic.h>
#include <except.h>
#include <fold-const.h>
#include <gimple-iterator.h>
#include <gimplify.h>
#include <internal-fn.h>
#include <langhooks.h>
#include <omp-general.h>
#include <omp-low.h>
#include <omp-offload.h>
#include <opts.h>
#include <output.h>
#include <stor-layout.h>
#include <toplev.h>
#include <tree-cfg.h>
#include <tree-cfgcleanup.h>
#include <tree-dfa.h>
#include <tree-eh.h>
#include <tree-inline.h>
#include <tree-iterator.h>
#include <tree-pretty-print.h>
#include <tree-ssa.h>
#include <varasm.h>

#include <gimple-fold.h>
#include <gimple-pretty-print.h>
#include <gimple-walk.h>
#include <gimplify-me.h>

/* An entry of a ggc_root_tab, for COUNT trees at ADDRESS. */
#define TREE_ROOTS(ADDRESS, COUNT)                                             \
  {ADDRESS, COUNT, sizeof(tree), gt_ggc_mx_tree_node, gt_pch_nx_tree_node}

#endif
