// SPDX-License-Identifier: MIT
/* Reads the records of /dev/kmsg, and tells which of them report a fault. */
#include "kernelfs/kmsg.h"

#include <fcntl.h>
#include <stdio.h>

#include "kernelfs/splat.h"

int kmsg_open(bool from_boot, struct error *err)
{
	int fd = open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC);

	if (fd >= 0 && lseek(fd, 0, from_boot ? SEEK_SET : SEEK_END) >= 0)
		return fd;
	error_sys_as(err, STATUS_SKIP,
		     "cannot read /dev/kmsg, so a kernel warning would go unseen");
	close_fd(&fd);
	return error_fix(err, "the kernel needs CONFIG_PRINTK");
}

/*
 *	PRIORITY,SEQUENCE,MICROSECONDS,FLAGS;text
 *	 KEY=value
 */
enum kmsg_event kmsg_parse(const char *record, char **line)
{
	const char *start = strchr(record, ';') ? strchr(record, ';') + 1 : record;
	auto_free char *text = xasprintf("%.*s", (int)strcspn(start, "\n"), start);
	unsigned long long micros = 0;

	sscanf(record, "%*u,%*u,%llu", &micros);
	*line = xasprintf("[%5llu.%06llu] %s", micros / 1000000, micros % 1000000, text);
	/* Programs may write to the log too, but never with facility 0. */
	return strtoul(record, NULL, 10) >> 3 == 0 && is_splat(text) ? KMSG_SPLAT : KMSG_LINE;
}

enum kmsg_event kmsg_next(int fd, char **line)
{
	char record[8192];
	ssize_t got = read(fd, record, sizeof(record) - 1);

	if (got <= 0)
		return got && errno == EPIPE ? KMSG_OVERRUN : KMSG_NONE;
	record[got] = '\0';
	return kmsg_parse(record, line);
}
