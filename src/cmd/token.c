/* token show */
#include "base/text.h"
#include "cmd/commands.h"
#include "kernel/mounts.h"

#define WORDS_PER_LINE 4

/* The option's value is a list of words with colons between them. */
static void show_allowed(struct out *out, const struct mntent *mount, const char *what)
{
	auto_free char *option = xasprintf("delegate_%s", what),
		       *key = xasprintf("allowed_%s", what);
	const char *found = hasmntopt(mount, option),
		   *value = found ? found + strlen(option) + 1 : "";
	auto_free char *words = must(strndup(value, strcspn(value, ",")));
	char *rest = words, *word;

	out_text(out, "\n\t%s:", key);
	out_array(out, key);
	for (size_t i = 0; (word = strsep(&rest, ":")) && *word; i++)
		out_string(out, "", i % WORDS_PER_LINE ? "%-20s" : "\n\t  %-20s", word);
	out_end(out);
}

static int run(const void *args, const struct context *ctx)
{
	static const char *const sets[] = { "cmds", "maps", "progs", "attachs" };
	cleanup(endmntentp) FILE *mounts = mounts_open();
	struct out *out = ctx->out;
	struct mntent *mount;

	if (!mounts)
		return fail_sys(ctx->err, -errno, "cannot read /proc/self/mounts");
	out_array(out, NULL);
	while ((mount = getmntent(mounts))) {
		if (!streq(mount->mnt_type, "bpf") || !strstr(mount->mnt_opts, "delegate_"))
			continue;
		out_object(out, NULL);
		out_string(out, "token_info", "token_info  %s", mount->mnt_dir);
		for (size_t i = 0; i < ARRAY_SIZE(sets); i++)
			show_allowed(out, mount, sets[i]);
		out_text(out, "\n");
		out_end(out);
	}
	out_end(out);
	return 0;
}

const struct command cmd_token_show = {
	.summary = "List the bpffs mounts that give out tokens, and what those allow",
	.run = run,
	.examples = "bpfgauge token show",
};
