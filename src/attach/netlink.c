#include "attach/netlink.h"

#include <errno.h>
#include <string.h>

/* The kernel sends no more at once. */
#define BUFFER_SIZE (32 << 10)

/* libmnl would stop at such a message, and leave the rest of the answer in the socket. */
static bool unmark_interrupted(struct nlmsghdr *message, int size)
{
	bool marked = false;

	for (; mnl_nlmsg_ok(message, size); message = mnl_nlmsg_next(message, &size)) {
		marked |= message->nlmsg_flags & NLM_F_DUMP_INTR;
		message->nlmsg_flags &= ~NLM_F_DUMP_INTR;
	}
	return marked;
}

int netlink_dump(struct mnl_socket *socket, uint16_t request, const void *head, size_t head_size,
		 mnl_cb_t take, void *context)
{
	uint64_t buffer[BUFFER_SIZE / sizeof(uint64_t)];
	struct nlmsghdr *message = mnl_nlmsg_put_header(buffer);
	bool interrupted = false;
	ssize_t ret;

	message->nlmsg_type = request;
	message->nlmsg_flags = NLM_F_REQUEST | NLM_F_DUMP;
	memcpy(mnl_nlmsg_put_extra_header(message, head_size), head, head_size);
	ret = mnl_socket_sendto(socket, message, message->nlmsg_len);
	while (ret > 0 && (ret = mnl_socket_recvfrom(socket, buffer, sizeof(buffer))) > 0) {
		interrupted |= unmark_interrupted(message, (int)ret);
		ret = mnl_cb_run(buffer, ret, 0, 0, take, context);
	}
	return ret < 0 ? -errno : interrupted ? -EINTR : 0;
}

static const struct nlattr *attr_among(const void *start, size_t size, uint16_t type)
{
	const struct nlattr *attr;

	mnl_attr_for_each_payload(start, size)
		if (mnl_attr_get_type(attr) == type)
			return attr;
	return NULL;
}

const struct nlattr *attr_of(const struct nlmsghdr *message, size_t head_size, uint16_t type)
{
	return attr_among(mnl_nlmsg_get_payload_offset(message, head_size),
			  mnl_nlmsg_get_payload_len(message) - head_size, type);
}

const struct nlattr *attr_inside(const struct nlattr *nest, uint16_t type)
{
	return nest ? attr_among(mnl_attr_get_payload(nest), mnl_attr_get_payload_len(nest), type) :
		      NULL;
}
