#include "record/feeds.h"

#include <sys/epoll.h>

#include "skeleton/printk.skel.h"

int feeds_open(struct feeds *feeds, struct error *err)
{
	feeds->epoll = epoll_create1(EPOLL_CLOEXEC);
	return feeds->epoll < 0 ? fail_sys(err, -errno, "cannot wait for records") : 0;
}

int feeds_wake_on(struct feeds *feeds, int fd, struct error *err)
{
	if (epoll_ctl(feeds->epoll, EPOLL_CTL_ADD, fd, &(struct epoll_event){ .events = EPOLLIN }))
		return fail_sys(err, -errno, "cannot wait for records");
	return 0;
}

static void pass_on(void *context, const struct stream_record *record)
{
	const struct feed *feed = context;

	feed->feeds->deliver(feed->feeds->context, feed, record);
}

int feeds_add(struct feeds *feeds, enum feed_kind kind, int fd, const char *name, struct error *err)
{
	struct feed *feed = *vec_add(&feeds->all) = xcalloc(1, sizeof(*feed));
	struct map map = MAP_INIT;
	int ret;

	*feed = (struct feed){ .kind = kind,
			       .name = name,
			       .feeds = feeds,
			       .stream = { .deliver = pass_on, .context = feed } };
	ret = map_adopt(&map, fd, err);
	ret = ret ?: event_stream_open(&feed->stream, &map, err);
	return ret ?: feeds_wake_on(feeds, event_stream_fd(&feed->stream), err);
}

int feeds_add_printk(struct feeds *feeds, struct error *err)
{
	if (feeds->printk)
		return 0;
	feeds->printk = printk_bpf__open_and_load();
	if (!feeds->printk || printk_bpf__attach(feeds->printk))
		return fail_bpf(err, -errno, "cannot listen to bpf_printk()");
	return feeds_add(feeds, FEED_PRINTK, bpf_map__fd(feeds->printk->maps.bpfgauge_printk), NULL,
			 err);
}

uint64_t feeds_lost_printks(const struct feeds *feeds)
{
	return feeds->printk ? feeds->printk->bss->lost : 0;
}

int feeds_drain(struct feeds *feeds, bool to_the_end, struct error *err)
{
	int ret = 0;

	if (to_the_end && feeds->printk)
		printk_bpf__detach(feeds->printk);
	vec_each(feed, &feeds->all) {
		do
			ret = ret ?: event_stream_drain(&(*feed)->stream, err);
		while (!ret && to_the_end && !(*feed)->stream.budget);
	}
	return ret;
}

void feeds_close(struct feeds *feeds)
{
	vec_each(feed, &feeds->all) {
		event_stream_close(&(*feed)->stream);
		free(*feed);
	}
	vec_done(&feeds->all);
	printk_bpf__destroy(take_ptr(feeds->printk));
	closep(&feeds->epoll);
}
