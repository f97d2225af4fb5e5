/* SPDX-License-Identifier: MIT */
/* A kernel's log, record by record. */
#ifndef KERNELFS_KMSG_H
#define KERNELFS_KMSG_H

#include "common/error.h"

/* Returns a descriptor for kmsg_next(), or -1. It reads from now on, unless @from_boot. */
int kmsg_open(bool from_boot, struct error *err);

enum kmsg_event {
	KMSG_NONE,
	KMSG_LINE,
	KMSG_SPLAT,
	KMSG_OVERRUN
};

/* For a line or a splat, sets *@line to the text that dmesg would print. */
enum kmsg_event kmsg_next(int fd, char **line);
/* The same for a record that was read from /dev/kmsg. */
enum kmsg_event kmsg_parse(const char *record, char **line);

#endif
