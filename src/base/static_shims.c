/*
 * Functions that a distribution's static libraries call but do not define. They are compiled only
 * into the static binary.
 */
#include "base/library.h"

#ifdef STATIC_BUILD

/*
 * These are missing from the libelf.a of elfutils 0.192. They set up and free a tree that starts
 * zeroed, and that only elf_getdata_rawchunk() adds to, which nothing here calls.
 */
void eu_search_tree_init(void *tree);
void eu_search_tree_fini(void *tree, void (*free_node)(void *node));

__attribute__((weak)) void eu_search_tree_init(void *tree)
{
}

__attribute__((weak)) void eu_search_tree_fini(void *tree, void (*free_node)(void *node))
{
}

#endif
