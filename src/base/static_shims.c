/*
 * Functions that a distribution's static libraries call but do not define. They are compiled only
 * into the static binary.
 */
#include "base/library.h"

#ifdef STATIC_BUILD

#include <search.h>
#include <stdlib.h>

/*
 * These are missing from the libelf.a and libdw.a of elfutils 0.192. They are libc's search trees
 * with a lock, which follows the root. We use both libraries from one thread, and leave the lock
 * out.
 */
void eu_search_tree_init(void **root);
void eu_search_tree_fini(void **root, void (*free_node)(void *node));
void *eu_tsearch(const void *key, void **root, comparison_fn_t compare);
void *eu_tfind(const void *key, void **root, comparison_fn_t compare);

__attribute__((weak)) void eu_search_tree_init(void **root)
{
	*root = NULL;
}

__attribute__((weak)) void eu_search_tree_fini(void **root, void (*free_node)(void *node))
{
	tdestroy(*root, free_node);
}

__attribute__((weak)) void *eu_tsearch(const void *key, void **root, comparison_fn_t compare)
{
	return tsearch(key, root, compare);
}

__attribute__((weak)) void *eu_tfind(const void *key, void **root, comparison_fn_t compare)
{
	return tfind(key, root, compare);
}

#endif
