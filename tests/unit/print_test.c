/* Long and non-ASCII labels in flame graphs and tables. */
#include "tests/unit/unit.h"

#include "print/call_tree.h"
#include "print/table.h"

/* A box of the full width has room for 160 characters. */
static bool flame_graph_cuts(size_t characters)
{
	cleanup(call_tree_done) struct call_tree tree;
	auto_free char *svg = NULL;
	char name[1024] = "";
	size_t size, node;
	FILE *file = open_memstream(&svg, &size);

	for (size_t i = 0; i < characters; i++)
		TEXT_APPEND(name, "é");
	call_tree_init(&tree);
	tree.title = "title";
	node = call_tree_child(&tree, CALL_TREE_ROOT, &(struct call_label){ .name = name });
	call_tree_count(&tree, node, (struct call_count){ .samples = 1, .weight = 1 });
	call_tree_write_svg(&tree, file);
	fclose(file);
	return strstr(svg, "é..</text>");
}

static void a_flame_graph_measures_labels_in_characters(void **state)
{
	assert_false(flame_graph_cuts(160));
	assert_true(flame_graph_cuts(161));
}

static void assert_aligned(const char *heading, const char *label)
{
	const struct column columns[] = { { .heading = heading }, { .heading = "n" } };
	cleanup(table_done) struct table table;
	auto_free char *first = NULL, *second = NULL;
	struct out out = {};

	table_init(&table, &out, columns, ARRAY_SIZE(columns));
	table_add_row(&table, 0);
	table_put_text(&table, 0, label);
	table_put_number(&table, 1, 7);
	first = table_line(&table, NULL);
	second = table_line(&table, table.rows.at);
	assert_int_equal(strlen(first), strlen(second));
}

static void long_labels_keep_a_table_aligned(void **state)
{
	auto_free char *label = xasprintf("%070d", 0);

	assert_aligned("name", label);
	assert_aligned(label, "name");
}

RUN_TESTS(TEST(a_flame_graph_measures_labels_in_characters), TEST(long_labels_keep_a_table_aligned))
