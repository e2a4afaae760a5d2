#include "record/branches.h"

#include <string.h>
#include <sys/param.h>

#include "skeleton/sample.h"

#define HEAD_SIZE offsetof(struct branch_message, entries)

static void add_entries(struct branches *branches, struct symbolizer *symbolizer,
			const struct branch_message *message)
{
	for (size_t i = 0; i < message->size / sizeof(*message->entries); i++) {
		const struct perf_branch_entry *entry = &message->entries[i];
		struct ranked_key key = {
			.from = symbolizer_locate(symbolizer, message->pid, entry->from,
						  message->time),
			.to = symbolizer_locate(symbolizer, message->pid, entry->to, message->time),
		};
		struct ranked *pair;

		key.from.frame.insn = key.to.frame.insn = NONE;
		pair = ranking_count(&branches->pairs, &key);
		pair->predicted += entry->predicted;
		pair->mispredicted += entry->mispred;
	}
	branches->stacks++;
}

void branches_add(struct branches *branches, struct symbolizer *symbolizer, const void *data,
		  size_t size)
{
	struct branch_message message;

	size = MIN(size, sizeof(message));
	memcpy(&message, data, size);
	if (size >= HEAD_SIZE && message.size < 0) {
		branches->failed++;
		branches->failure = message.size;
	} else if (size < HEAD_SIZE || (size_t)message.size > size - HEAD_SIZE ||
		   message.size % sizeof(*message.entries)) {
		branches->malformed++;
	} else if (message.size) {
		add_entries(branches, symbolizer, &message);
	} else {
		branches->spurious++;
	}
}
