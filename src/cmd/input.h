/* The arguments that say what to run a program on. */
#pragma once

#include "cli/params.h"
#include "input/packets.h"

struct input_args {
	struct packet_source source;
	const char *context;
	char *const *command;
};

extern const struct param_type param_packet_source; /* struct packet_source */

/* For a struct args that has a struct input_args called "input". */
#define PACKET_PARAMS                                                                              \
	PARAM("data_in", param_packet_source, input.source, 0, "a file that contains one packet"), \
		PARAM("pcap", param_packet_source, input.source, 0,                                \
		      "a pcap or pcapng capture, instead of data_in"),                             \
		PARAM("ctx_in", param_path, input.context, 0,                                      \
		      "a file that contains the program's context")

int input_check_usage(const struct input_args *args, struct error *err);
