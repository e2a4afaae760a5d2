#include "code/output.h"

#include "base/text.h"
#include "code/insn.h"
#include "code/native.h"
#include "code/prototype.h"

static void show_prototype(struct out *out, const struct program_code *code, size_t func)
{
	auto_free char *text = func < code->funcs.len ?
				       prototype_text(code->btf, code->funcs.at[func].btf_type) :
				       NULL;

	if (text)
		out_string(out, "proto", "%s:\n", text);
}

static void show_source(struct out *out, const struct program_code *code, size_t index,
			const struct code_style *style)
{
	const struct bpf_line_info *line = &code->lines.at[index];
	const char *source = btf__name_by_offset(code->btf, line->line_off);

	source += strspn(source, " \t\r\n\v\f");
	out_string(out, "src", NULL, source);
	out_text(out, "; ");
	if (!out->json)
		text_put_safely(out->writer.file, source, "\t");
	if (style->line_numbers) {
		out_string(out, "file", " [file:%s",
			   btf__name_by_offset(code->btf, line->file_name_off));
		if (!out->json || BPF_LINE_INFO_LINE_NUM(line->line_col))
			out_u64(out, "line_num", " line_num:%llu",
				BPF_LINE_INFO_LINE_NUM(line->line_col));
		if (!out->json || BPF_LINE_INFO_LINE_COL(line->line_col))
			out_u64(out, "line_col", " line_col:%llu]",
				BPF_LINE_INFO_LINE_COL(line->line_col));
	}
	out_text(out, "\n");
}

static void put_hex_field(struct json_writer *writer, const char *key, int digits,
			  unsigned int value)
{
	auto_free char *text = xasprintf("0x%0*x", digits, value);

	json_write_string(json_write_key(writer, key), text);
}

static void show_opcodes(struct out *out, const struct bpf_insn *insn)
{
	size_t size = insn_slots(insn) * sizeof(*insn);
	struct json_writer *writer = &out->writer;

	if (!out->json) {
		for (size_t i = 0; i < size; i++)
			out_text(out, "%s%02x", i ? " " : "       ",
				 ((const unsigned char *)insn)[i]);
		out_text(out, "\n");
		return;
	}
	json_write_object(json_write_key(writer, "opcodes"));
	put_hex_field(writer, "code", 2, insn->code);
	put_hex_field(writer, "src_reg", 1, insn->src_reg);
	put_hex_field(writer, "dst_reg", 1, insn->dst_reg);
	json_write_hex_bytes(json_write_key(writer, "off"), &insn->off, sizeof(insn->off));
	json_write_hex_bytes(json_write_key(writer, "imm"),
			     (const char *)insn + offsetof(struct bpf_insn, imm),
			     size - offsetof(struct bpf_insn, imm));
	json_write_end(writer);
}

void out_xlated(struct out *out, const char *key, const struct program_code *code,
		const struct code_style *style)
{
	size_t func = 0, line = 0;

	out_array(out, key);
	for (size_t i = 0; i < code->insns.len; i += insn_slots(&code->insns.at[i])) {
		auto_free char *callee = program_code_callee(code, &code->insns.at[i]);
		char text[INSN_TEXT_SIZE];

		out_object(out, NULL);
		if (func < code->funcs.len && code->funcs.at[func].first_insn <= i)
			show_prototype(out, code, func++);
		while (line < code->lines.len && code->lines.at[line].insn_off < i)
			line++;
		if (line < code->lines.len && code->lines.at[line].insn_off == i)
			show_source(out, code, line, style);
		insn_text(&code->insns.at[i], callee, out->human, text);
		out_u64(out, NULL, " %3llu: ", i);
		out_string(out, "disasm", "%s\n", text);
		if (style->opcodes)
			show_opcodes(out, &code->insns.at[i]);
		out_end(out);
	}
	out_end(out);
}

struct native_printer {
	struct out *out;
	const struct program_code *code;
	const struct code_style *style;
	const struct image_func *func;
	size_t line;
};

/* A comma inside brackets is part of an address. */
static void put_operands(struct json_writer *writer, const char *operands)
{
	json_write_array(json_write_key(writer, "operands"));
	while (*operands) {
		size_t length = 0;

		for (int depth = 0; operands[length] && (depth || operands[length] != ',');
		     length++)
			depth +=
				!!strchr("([", operands[length]) - !!strchr(")]", operands[length]);
		json_write_string_n(writer, operands, length);
		operands += length + strspn(operands + length, ", ");
	}
	json_write_end(writer);
}

static void show_native(void *context, const struct native_insn *insn)
{
	struct native_printer *printer = context;
	const struct program_code *code = printer->code;
	const struct image *image = &code->image;
	const unsigned char *bytes = image->code.at + printer->func->offset + insn->offset;
	uint64_t address = printer->func->address + insn->offset;
	auto_free char *callee = insn->target ? program_code_symbol(code, insn->target) : NULL;
	struct out *out = printer->out;
	size_t found = SIZE_MAX;

	out_object(out, NULL);
	/* If several source lines start at this address, show the last. The others have no code. */
	for (; printer->line < image->lines.len &&
	       image->lines.at[printer->line].address <= address &&
	       image->lines.at[printer->line].address >= printer->func->address;
	     printer->line++)
		found = printer->line;
	if (found < code->lines.len)
		show_source(out, code, found, printer->style);
	if (out->json) {
		put_hex_field(&out->writer, "pc", 1, insn->offset);
		json_write_string(json_write_key(&out->writer, "operation"), insn->operation);
		put_operands(&out->writer, insn->operands);
	}
	out_text(out, "%4zx:\t%s%s%s", insn->offset, insn->operation, *insn->operands ? "\t" : "",
		 insn->operands);
	if (callee)
		out_string(out, "callee", "\t<%s>", callee);
	if (printer->style->opcodes && out->json)
		json_write_hex_bytes(json_write_key(&out->writer, "opcodes"), bytes, insn->size);
	for (size_t i = 0; printer->style->opcodes && i < insn->size; i++)
		out_text(out, "%s%02x", i ? " " : "\n\t", bytes[i]);
	out_text(out, "\n");
	out_end(out);
}

int out_jited(struct out *out, const char *key, const struct program_code *code,
	      const struct code_style *style, struct error *err)
{
	struct native_printer printer = { .out = out, .code = code, .style = style };
	/* This fails if capstone is missing, before anything is printed. Later calls cannot. */
	int ret = native_each(NULL, 0, 0, show_native, NULL, err);

	if (ret)
		return ret;
	out_array(out, key);
	vec_each(func, &code->image.funcs) {
		auto_free char *name = program_code_symbol(code, func->address);

		out_object(out, NULL);
		show_prototype(out, code, func - code->image.funcs.at);
		out_string(out, "name", "%s:\n", name);
		out_array(out, "insns");
		printer.func = func;
		native_each(code->image.code.at + func->offset, func->size, func->address,
			    show_native, &printer, err);
		out_end(out);
		out_end(out);
		out_text(out, "\n");
	}
	out_end(out);
	return 0;
}
