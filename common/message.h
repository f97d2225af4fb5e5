/* SPDX-License-Identifier: MIT */
/*
 * Our programs talk in messages: one JSON object to a line, whose "type" says what it is.
 * QEMU's monitor has the same framing. docs/architecture.md lists the types.
 */
#ifndef COMMON_MESSAGE_H
#define COMMON_MESSAGE_H

#include "common/json.h"
#include "common/text.h"

/* The name of the virtio-serial port between the launcher and kvmpress-init. */
#define AGENT_PORT "org.kvmpress.agent"
/* The serial number of the empty disk that kvmpress-init formats for a phase's files. */
#define SCRATCH_SERIAL "kvmpress-scratch"
/* That of lab.disk. */
#define ROOT_SERIAL "kvmpress-root"
/* Names the descriptor on which a child of kvmpress-init sends reports to the launcher. */
#define REPORT_FD_VARIABLE "KVMPRESS_REPORT_FD"

/* Raise it with any change to the messages: a bundle's programs may be of another build. */
#define MESSAGE_VERSION 8
/* A job that reports may wait for this signal before it starts its work. */
#define SIGNAL_RELEASE SIGUSR2

#define MESSAGE_MAX (8 << 20)

struct inbox {
	struct text pending;
	size_t limit;	/* on one message; 0 for MESSAGE_MAX */
	size_t scanned; /* this much of it has no newline */
};

/* Reads once from @fd, and returns what read() did. */
ssize_t inbox_fill(struct inbox *inbox, int fd);
/* Sets @message to the next whole one, or to NULL. Fails on garbage or an endless line. */
int inbox_next(struct inbox *inbox, json_t **message, struct error *err);
void inbox_free(struct inbox *inbox);

json_t *message_new(const char *type);
bool message_is(const json_t *message, const char *type);
/* Takes over @message. Returns 0 or -1 with errno. */
int message_send(int fd, json_t *message);

/* An error crosses to another program as a message of the type "error". */
json_t *message_from_error(const struct error *err);
int message_to_error(const json_t *message, struct error *err);

/* Returns the descriptor for reports, or -1 if nobody listens. */
int report_fd_claim(void);

#endif
