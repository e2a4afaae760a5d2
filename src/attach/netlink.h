/*
 * Dump requests on the kernel's routing socket. They use the kernel's own macros, because
 * distributions do not ship libmnl as a static library.
 */
#pragma once

#include <linux/rtnetlink.h>
#include <stddef.h>
#include <stdint.h>

typedef void netlink_visitor(const struct nlmsghdr *message, void *context);

/*
 * Sends a request that starts with HEAD, and calls VISIT for each message of the answer. Returns
 * -EINTR if the list changed meanwhile; VISIT has then seen its end, and may have missed a part.
 */
int netlink_dump(int socket, uint16_t request, const void *head, size_t head_size,
		 netlink_visitor *visit, void *context);

/* These return NULL for an attribute that is not there, and accept NULL for one too. */
const struct rtattr *attr_of(const struct nlmsghdr *message, size_t head_size, uint16_t type);
const struct rtattr *attr_inside(const struct rtattr *nest, uint16_t type);

static inline const char *attr_text(const struct rtattr *attr)
{
	return attr ? RTA_DATA(attr) : "";
}

static inline uint32_t attr_u32(const struct rtattr *attr)
{
	return attr ? *(const uint32_t *)RTA_DATA(attr) : 0;
}
