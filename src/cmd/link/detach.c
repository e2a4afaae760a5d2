/* link detach */
#include <bpf/bpf.h>

#include "cmd/commands.h"
#include "cmd/selectors.h"
#include "kernel/link.h"

struct args {
	struct selector link;
};

static int detach(const struct args *args, const struct context *ctx)
{
	auto_close int fd = object_open_one(&link_kind, &args->link, ctx->err);
	int ret = fd < 0 ? 0 : bpf_link_detach(fd);

	if (ret == -EOPNOTSUPP)
		return hint(
			ctx->err,
			fail(ctx->err, ret, "the kernel cannot detach a link of this type"),
			"the link is destroyed once its pins are removed and its owners close it; 'bpfgauge -f link show' names both");
	return fd < 0 ? fd : ret ? fail_bpf(ctx->err, ret, "cannot detach the link") : 0;
}

static int run(const void *parsed, const struct context *ctx)
{
	int ret = detach(parsed, ctx);

	ctx->err->bpftool_status = STATUS_FAILED;
	return ret;
}

static const struct param params[] = {
	PARAM(NULL, param_link, link, REQUIRED, "the link"),
	{},
};

const struct command cmd_link_detach = {
	.summary = "Detach a link from its hook, whoever holds the link",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples = "bpfgauge link detach id 7",
};
