/* A program's code, as "prog dump" prints it. */
#pragma once

#include "code/program.h"
#include "print/out.h"

struct code_style {
	bool opcodes;
	bool line_numbers; /* the keyword "linum" */
};

/* Prints the translated instructions. In JSON, KEY is the name of the array. */
void out_xlated(struct out *out, const char *key, const struct program_code *code,
		const struct code_style *style);
int out_jited(struct out *out, const char *key, const struct program_code *code,
	      const struct code_style *style, struct error *err);

/* Prints the control flow graph in Graphviz's DOT format. */
void out_flow_graph(struct out *out, const struct program_code *code,
		    const struct code_style *style);
