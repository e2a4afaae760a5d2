/* Asking the kernel's routing socket for lists, through libmnl. */
#pragma once

#include <libmnl/libmnl.h>
#include <linux/rtnetlink.h>

#include "base/cleanup.h"

DEFINE_CLEANUP(struct mnl_socket *, mnl_socket_close)

/*
 * Sends a request that starts with HEAD, and gives TAKE each message of the answer. Returns -EINTR
 * if the list changed meanwhile; TAKE has then seen it to its end, and may have missed a part.
 */
int netlink_dump(struct mnl_socket *socket, uint16_t request, const void *head, size_t head_size,
		 mnl_cb_t take, void *context);

/* These give NULL for an attribute that is not there, and take NULL for one too. */
const struct nlattr *attr_of(const struct nlmsghdr *message, size_t head_size, uint16_t type);
const struct nlattr *attr_inside(const struct nlattr *nest, uint16_t type);

static inline const char *attr_text(const struct nlattr *attr)
{
	return attr ? mnl_attr_get_str(attr) : "";
}

static inline uint32_t attr_u32(const struct nlattr *attr)
{
	return attr ? mnl_attr_get_u32(attr) : 0;
}
