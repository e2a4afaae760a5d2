#include "base/text.h"
#include "code/insn.h"
#include "code/output.h"

/* A function's blocks are numbered after these two. */
enum {
	ENTRY,
	EXIT,
	FIRST_BLOCK
};

struct graph {
	struct out *out;
	const struct program_code *code;
	const struct code_style *style;
	bool *starts_func;
	uint32_t *block_at; /* per instruction: the number of the block that it starts, or 0 */
	size_t func, line;
};

static void find_starts(struct graph *graph)
{
	const struct program_code *code = graph->code;

	graph->starts_func[0] = graph->starts_func[code->insns.len] = true;
	vec_each(func, &code->funcs)
		graph->starts_func[func->first_insn] = true;
	for (size_t i = 0; i < code->insns.len; i += insn_slots(&code->insns.at[i])) {
		const struct bpf_insn *insn = &code->insns.at[i];
		bool conditional, is_call = insn->code == (BPF_JMP | BPF_CALL) &&
					    insn->src_reg == BPF_PSEUDO_CALL;
		long distance;
		bool jumps = insn_jumps(insn, &distance, &conditional);
		size_t target = i + 1 + distance;

		if (jumps || insn->code == (BPF_JMP | BPF_EXIT))
			graph->block_at[i + 1] = 1;
		if (jumps && target < code->insns.len)
			graph->block_at[target] = 1;
		if (is_call && !code->funcs.len && target < code->insns.len)
			graph->starts_func[target] = true;
	}
	for (size_t i = 0, next = 0; i <= code->insns.len; i++) {
		next = graph->starts_func[i] ? FIRST_BLOCK : next;
		if (graph->starts_func[i] || graph->block_at[i])
			graph->block_at[i] = next++;
	}
}

static void put_escaped(struct out *out, const char *text)
{
	auto_free char *safe = text_safe(text);

	for (const char *at = safe; *at; at++)
		out_text(out, strchr("<>&|{}\"\\", *at) ? "\\%c" : "%c", *at);
}

static void put_insn(struct graph *graph, size_t index)
{
	const struct program_code *code = graph->code;
	const struct bpf_insn *insn = &code->insns.at[index];
	auto_free char *callee = program_code_callee(code, insn);
	struct out *out = graph->out;
	char text[INSN_TEXT_SIZE];

	for (;
	     graph->line < code->image.lines.len && code->image.lines.at[graph->line].insn <= index;
	     graph->line++) {
		const struct image_line *line = &code->image.lines.at[graph->line];
		auto_free char *source =
			xasprintf("; %s [%s:%u]", line->source, basename(line->file), line->number);

		if (graph->style->line_numbers) {
			put_escaped(out, source);
			out_text(out, "\\l\\\n");
		}
	}
	insn_text(insn, callee, out->human, text);
	out_text(out, " %3zu: ", index);
	put_escaped(out, text);
	for (size_t i = 0; graph->style->opcodes && i < insn_slots(insn) * sizeof(*insn); i++)
		out_text(out, "%s%02x", i ? " " : "\\l\\\n       ",
			 ((const unsigned char *)insn)[i]);
	out_text(out, "\\l\\\n");
}

static void put_edge(const struct graph *graph, uint32_t from, uint32_t to)
{
	out_text(
		graph->out,
		"\tfn_%zu_bb_%u:s -> fn_%zu_bb_%u:n [style=\"solid,bold\", color=black, weight=10, constraint=true];\n",
		graph->func, from, graph->func, to);
}

static void put_edges(const struct graph *graph, size_t first, size_t end)
{
	uint32_t block = 0;

	put_edge(graph, ENTRY, FIRST_BLOCK);
	for (size_t i = first, next; i < end; i = next) {
		const struct bpf_insn *insn = &graph->code->insns.at[i];
		bool conditional, jumps;
		long distance;

		block = graph->block_at[i] ?: block;
		next = i + insn_slots(insn);
		jumps = insn_jumps(insn, &distance, &conditional);
		if (insn->code == (BPF_JMP | BPF_EXIT))
			put_edge(graph, block, EXIT);
		else if (next < end && graph->block_at[next] && insn_falls_through(insn))
			put_edge(graph, block, graph->block_at[next]);
		if (jumps && next + distance < end)
			put_edge(graph, block, graph->block_at[next + distance]);
	}
}

static void put_func(struct graph *graph, size_t first, size_t end)
{
	struct out *out = graph->out;
	size_t func = graph->func;

	out_text(
		out,
		"subgraph \"cluster_%zu\" {\n\tstyle=\"dashed\";\n\tcolor=\"black\";\n\tlabel=\"func_%zu ()\";\n",
		func, func);
	out_text(out, "\tfn_%zu_bb_%d [shape=Mdiamond,style=filled,label=\"ENTRY\"];\n\n", func,
		 ENTRY);
	for (size_t i = first; i < end; i += insn_slots(&graph->code->insns.at[i])) {
		if (graph->block_at[i])
			out_text(out, "%s\tfn_%zu_bb_%u [shape=record,style=filled,label=\"{",
				 i > first ? "}\"];\n\n" : "", func, graph->block_at[i]);
		else
			out_text(out, " | ");
		put_insn(graph, i);
	}
	out_text(out, "}\"];\n\n\tfn_%zu_bb_%d [shape=Mdiamond,style=filled,label=\"EXIT\"];\n\n",
		 func, EXIT);
	put_edges(graph, first, end);
	out_text(out, "\tfn_%zu_bb_%d:s -> fn_%zu_bb_%d:n [style=\"invis\", constraint=true];\n}\n",
		 func, ENTRY, func, EXIT);
}

void out_flow_graph(struct out *out, const struct program_code *code,
		    const struct code_style *style)
{
	auto_free bool *starts_func = xcalloc(code->insns.len + 2, sizeof(bool));
	auto_free uint32_t *block_at = xcalloc(code->insns.len + 2, sizeof(uint32_t));
	struct graph graph = { .out = out,
			       .code = code,
			       .style = style,
			       .starts_func = starts_func,
			       .block_at = block_at };

	find_starts(&graph);
	out_text(out, "digraph \"DOT graph for eBPF program\" {\n");
	for (size_t first = 0, end = 1; end <= code->insns.len; end++) {
		if (!starts_func[end])
			continue;
		put_func(&graph, first, end);
		graph.func++;
		first = end;
	}
	out_text(out, "}\n");
}
