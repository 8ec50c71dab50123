/* Adjusting a construct's map clauses before libgomp lays them out. */
#ifndef HEDDLE_LIBGOMP_NVPTX_MAPS_H
#define HEDDLE_LIBGOMP_NVPTX_MAPS_H

#include "libgomp-nvptx/process.h"

/* The arguments of GOMP_target_ext and its like. */
struct maps {
  size_t count;
  void **host_addresses;
  size_t *sizes;
  unsigned short *kinds;
};

/* Without the alignment, and without what only libgomp's checks need. */
unsigned kind_of(const struct maps *maps, size_t i);

/* alloc, to, from or tofrom, with any modifier. */
bool is_plain_map(unsigned kind);

/* Of the object at entry I's address. A pointer's entry has a bias instead. */
size_t object_size(const struct maps *maps, size_t i);
bool lies_in_object(const struct maps *maps, size_t i, const void *address);
struct span span_of(const struct maps *maps, size_t i);

/* Whether a plain map before entry END holds all of SPAN. */
bool is_held_before(const struct maps *maps, size_t end, struct span span);

/* The entry after I, past a structure's members, which keep their places. */
size_t next_object(const size_t *sizes, const unsigned short *kinds, size_t i);

/* Whether gfortran's descriptor of an array could have that size, and whether
   the object at ADDRESS has the rank that goes with it. */
bool is_descriptor_size(size_t size);
bool is_descriptor(const void *address, size_t size);

/* Since GCC 13, the attachment for a firstprivate descriptor has the address of
   that descriptor's entry. In TO, which is a copy, it gets TO's own. */
void follow_entries(const struct maps *from, const struct maps *to);

/* None yet, in one block that starts with the addresses. */
struct maps room_for_maps(size_t most);

/* A copy in such a block, for us and libgomp to change. libgomp packs a
   construct's objects together, so each array gets the alignment that whole
   cache lines and casts to vector types need. */
struct maps aligned_copy(const struct maps *maps);

/* libgomp misplaces what follows an object that one construct maps twice. This
   makes the first entry do the work of both, and the second null. */
void merge_repeated_maps(size_t count, void **addresses, const size_t *sizes,
                         unsigned short *kinds);

#endif
