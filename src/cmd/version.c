/* version */
#include <bpf/libbpf.h>

#include "base/text.h"
#include "cmd/commands.h"

#define VERSION "0.1.0"

/* What is built in, beyond what libbpf alone gives. */
static const char *const features[] = {
	"skeletons",
#ifdef HAVE_LIBPFM
	"libpfm",
#endif
#ifdef HAVE_NCURSES
	"ncurses",
#endif
#ifdef HAVE_LIBPCAP
	"libpcap",
#endif
#ifdef HAVE_CAPSTONE
	"capstone",
#endif
#ifdef HAVE_LIBDW
	"libdw",
#endif
};

static int run(const void *args, const struct context *ctx)
{
	struct out *out = ctx->out;

	out_object(out, NULL);
	out_string(out, "version", "bpfgauge v%s\n", VERSION);
	out_string(out, "libbpf_version", "using libbpf v%s\n", libbpf_version_string() + 1);
	out_object(out, "features");
	out_text(out, "features:");
	for (size_t i = 0; i < ARRAY_SIZE(features); i++) {
		out_bool(out, features[i], NULL, true);
		out_text(out, "%s %s", i ? "," : "", features[i]);
	}
	/* Scripts test this key to learn whether "net show" works, and it always does. */
	out_bool(out, "libmnl", NULL, true);
	out_text(out, "\n");
	out_end(out);
	out_end(out);
	return 0;
}

const struct command cmd_version = {
	.summary = "Show the version, libbpf's, and the features built in",
	.run = run,
	.examples = "bpfgauge -j version | jq -r .version",
};
