// SPDX-License-Identifier: MIT
/* Copies the host's kernel log into the record, and judges it. */
#include "run/kernel-log.h"

#include "common/text.h"
#include "common/units.h"
#include "host/kmsg.h"

#define MAX_SPLAT_REASONS 5
#define MAX_SPLAT_LINES 100
/* A flood of messages must not keep us from the guest. */
#define MAX_LINES_AT_ONCE 4096
#define MAX_LOGGED (64 * MIB)

/* An oops ends with "---[ end trace", and a report of KASAN's with a row of equals signs. */
static void keep_first_splat(struct kernel_log *log, struct strv *splat, const char *line,
			     bool starts)
{
	log->in_splat |= starts && !splat->count;
	if (!log->in_splat)
		return;
	strv_add(splat, line);
	log->in_splat =
		splat->count < MAX_SPLAT_LINES && !strstr(line, "---[ end ") &&
		!strstr(line, "] ================================================================");
}

void kernel_log_read(struct kernel_log *log, struct record *record)
{
	auto_text struct text lines = {};
	enum kmsg_event event = KMSG_LINE;

	for (size_t i = 0; event != KMSG_NONE && i < MAX_LINES_AT_ONCE; i++) {
		auto_free char *line = NULL;

		event = kmsg_next(log->fd, &line);
		if (line) {
			text_addf(&lines, "%s\n", line);
			keep_first_splat(log, &record->result.splat, line, event == KMSG_SPLAT);
		}
		if (event == KMSG_SPLAT && log->splats++ < MAX_SPLAT_REASONS)
			verdict_add(log->findings, STATUS_FAIL,
				    "the host's kernel log has a splat (see kernel.log): %s", line);
		if (event == KMSG_OVERRUN && !log->overrun)
			verdict_add(
				log->findings, STATUS_INVALID,
				"the host's kernel log overflowed, so a splat may be lost\n  boot with a larger log_buf_len=");
		log->overrun |= event == KMSG_OVERRUN;
	}
	if (!lines.length || log->logged > MAX_LOGGED)
		return;
	log->logged += lines.length;
	if (log->logged > MAX_LOGGED)
		text_addf(&lines, "kvmpress: the log floods, so the rest is left out\n");
	record_append(record, FILE_KERNEL, lines.data);
}
