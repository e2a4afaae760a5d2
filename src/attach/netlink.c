#include "attach/netlink.h"

#include <errno.h>
#include <stdbool.h>
#include <string.h>
#include <sys/socket.h>

/* The kernel sends no more at once. */
#define BUFFER_SIZE (32 << 10)

int netlink_dump(int socket, uint16_t request, const void *head, size_t head_size,
		 netlink_visitor *visit, void *context)
{
	union {
		struct nlmsghdr first;
		char bytes[BUFFER_SIZE];
	} buffer;
	bool interrupted = false;
	ssize_t size;

	buffer.first = (struct nlmsghdr){ .nlmsg_len = NLMSG_LENGTH(head_size),
					  .nlmsg_type = request,
					  .nlmsg_flags = NLM_F_REQUEST | NLM_F_DUMP };
	memcpy(buffer.bytes + NLMSG_HDRLEN, head, head_size);
	if (send(socket, &buffer, buffer.first.nlmsg_len, 0) < 0)
		return -errno;
	while ((size = recv(socket, &buffer, sizeof(buffer), 0)) >= 0) {
		for (const struct nlmsghdr *message = &buffer.first; NLMSG_OK(message, size);
		     message = NLMSG_NEXT(message, size)) {
			interrupted |= message->nlmsg_flags & NLM_F_DUMP_INTR;
			/* Both of these end the answer, and start with 0 or a negative errno. */
			if (message->nlmsg_type == NLMSG_DONE || message->nlmsg_type == NLMSG_ERROR)
				return *(const int *)NLMSG_DATA(message) ?: -EINTR * interrupted;
			visit(message, context);
		}
	}
	return -errno;
}

static const struct rtattr *attr_among(const struct rtattr *attr, int size, uint16_t type)
{
	for (; RTA_OK(attr, size); attr = RTA_NEXT(attr, size))
		if ((attr->rta_type & NLA_TYPE_MASK) == type)
			return attr;
	return NULL;
}

const struct rtattr *attr_of(const struct nlmsghdr *message, size_t head_size, uint16_t type)
{
	return attr_among((const void *)((const char *)message + NLMSG_SPACE(head_size)),
			  NLMSG_PAYLOAD(message, head_size), type);
}

const struct rtattr *attr_inside(const struct rtattr *nest, uint16_t type)
{
	return nest ? attr_among(RTA_DATA(nest), RTA_PAYLOAD(nest), type) : NULL;
}
