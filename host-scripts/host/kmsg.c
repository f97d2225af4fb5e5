// SPDX-License-Identifier: MIT
/* Reads the records of /dev/kmsg, and tells which of them report a fault. */
#include "host/kmsg.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>

#include "arch/arch.h"

/* The first lines by which a kernel reports a fault of its own. */
static const char *const splats[] = {
	"WARNING: *",
	"BUG: *",
	"*BUG: soft lockup*",
	"*hard LOCKUP*",
	"kernel BUG at *",
	"Oops*",
	"Internal error: *",
	"Unable to handle kernel *",
	"general protection fault*",
	"Kernel panic*",
	"UBSAN: *",
	"INFO: task * blocked *for more than *",
	"*INFO: * detected *stall*",
	"*INFO: * self-detected stall*",
	"INFO: trying to register non-static key*",
	"list_* corruption*",
	"list_add double add*",
	"*: Bad swap *entry *",
	"Bad swap *entry *",
	"unrecognized swap entry *",
	"*: bad p[gum4]d *",
	"*: Corrupted page table at *",
};

bool is_splat(const char *text)
{
	for_each_entry(arch, arches)
		if (arch->harmless_splat && !fnmatch(arch->harmless_splat, text, 0))
			return false;
	for (size_t i = 0; i < ARRAY_SIZE(splats); i++)
		if (!fnmatch(splats[i], text, 0))
			return true;
	return false;
}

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
