#include "print/call_tree.h"

void call_tree_init(struct call_tree *tree)
{
	*tree = (struct call_tree){};
	vec_add(&tree->nodes);
}

size_t call_tree_child(struct call_tree *tree, size_t parent, const struct call_label *label)
{
	size_t before = 0, after = tree->nodes.at[parent].first_child, added = tree->nodes.len;
	auto_free char *name = text_safe(label->name);
	struct call_node *node;

	while (after && strverscmp(tree->nodes.at[after].label.name, name) < 0) {
		before = after;
		after = tree->nodes.at[after].next_sibling;
	}
	if (after && streq(tree->nodes.at[after].label.name, name))
		return after;
	node = vec_add(&tree->nodes);
	*node = (struct call_node){ .label = *label, .parent = parent, .next_sibling = after };
	node->label.name = take_ptr(name);
	if (before)
		tree->nodes.at[before].next_sibling = added;
	else
		tree->nodes.at[parent].first_child = added;
	return added;
}

void call_tree_count(struct call_tree *tree, size_t node, struct call_count count)
{
	tree->nodes.at[node].own.samples += count.samples;
	tree->nodes.at[node].own.weight += count.weight;
	for (;; node = tree->nodes.at[node].parent) {
		tree->nodes.at[node].total.samples += count.samples;
		tree->nodes.at[node].total.weight += count.weight;
		if (node == CALL_TREE_ROOT)
			return;
	}
}

void call_tree_done(struct call_tree *tree)
{
	vec_each(node, &tree->nodes)
		free((char *)node->label.name);
	vec_done(&tree->nodes);
}

static void write_path(const struct call_tree *tree, const struct call_node *node, FILE *file)
{
	if (node->parent != CALL_TREE_ROOT) {
		write_path(tree, &tree->nodes.at[node->parent], file);
		fputc(';', file);
	}
	for (const char *at = node->label.name; *at; at++)
		fprintf(file, *at == ';' ? "\\x%02x" : "%c", *at);
}

static void write_below(const struct call_tree *tree, size_t parent, FILE *file)
{
	for (size_t at = tree->nodes.at[parent].first_child; at;
	     at = tree->nodes.at[at].next_sibling) {
		const struct call_node *node = &tree->nodes.at[at];

		if (node->own.samples) {
			write_path(tree, node, file);
			fprintf(file, " %llu\n", (unsigned long long)node->own.samples);
		}
		write_below(tree, at, file);
	}
}

void call_tree_write_folded(const struct call_tree *tree, FILE *file)
{
	write_below(tree, CALL_TREE_ROOT, file);
}

call_tree_writer call_tree_writer_named(const char *name)
{
	return streq(name, "folded") ? call_tree_write_folded :
	       streq(name, "svg")    ? call_tree_write_svg :
				       call_tree_write_pprof;
}
