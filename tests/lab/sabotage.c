// SPDX-License-Identifier: MIT
/*
 * A library for LD_PRELOAD that makes the launcher's readings and settings fail. SABOTAGE is the
 * end of a file's name: each read of such a file fails, and so does each write of a number to it.
 * SABOTAGE=filter instead replaces every tracepoint filter with one that matches nothing.
 */
#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* QEMU is left alone. */
static __attribute__((constructor)) void spare_children(void)
{
	unsetenv("LD_PRELOAD");
}

static const char *victim(void)
{
	return getenv("SABOTAGE") ?: "nothing";
}

static bool is_victim(int fd)
{
	size_t tail = strlen(victim());
	char link[32], path[PATH_MAX];
	ssize_t length;

	snprintf(link, sizeof(link), "/proc/self/fd/%d", fd);
	length = readlink(link, path, sizeof(path));
	errno = EIO;
	return length >= (ssize_t)tail && !memcmp(path + length - tail, victim(), tail);
}

ssize_t read(int fd, void *buf, size_t nbytes)
{
	return is_victim(fd) ? -1 : syscall(SYS_read, fd, buf, nbytes);
}

ssize_t write(int fd, const void *buf, size_t n)
{
	return n && isdigit(*(const unsigned char *)buf) && is_victim(fd) ?
		       -1 :
		       syscall(SYS_write, fd, buf, n);
}

int ioctl(int fd, unsigned long request, ...)
{
	const void *argument;
	va_list args;

	va_start(args, request);
	argument = va_arg(args, void *);
	va_end(args);
	if (request == PERF_EVENT_IOC_SET_FILTER && !strcmp(victim(), "filter"))
		argument = "start == 1";
	return (int)syscall(SYS_ioctl, fd, request, argument);
}
