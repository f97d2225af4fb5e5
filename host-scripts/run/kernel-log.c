// SPDX-License-Identifier: MIT
/* Copies the host's kernel log into the record, and judges it. */
#include "run/kernel-log.h"

#include "common/text.h"
#include "common/units.h"
#include "kernelfs/kmsg.h"
#include "kernelfs/taint.h"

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

/* A log that is judged from the boot on has every first report in it, and no taint is older. */
int kernel_log_open(struct kernel_log *log, bool from_boot, struct record *record,
		    struct error *err)
{
	*log = (struct kernel_log){ kmsg_open(from_boot, err), &record->result.verdict };
	if (log->fd < 0)
		return -1;
	log->taints = from_boot ? 0 : taint_read();
	if (!log->taints)
		return 0;
	log->silenced_by = taint_describe(taint_rearm(log->taints));
	record_warning(record, "the host's kernel has had %s before this run%s",
		       log->silenced_by ?: taint_describe(log->taints),
		       log->silenced_by		? ", and may not report another until a reboot" :
		       log->taints & TAINT_WARN ? "; its WARN_ON_ONCE()s are re-armed" :
						  "");
	return 0;
}

/* The taint is read first, since a splat starts before it taints the kernel. */
void kernel_log_conclude(struct kernel_log *log, struct record *record)
{
	const char *fault = taint_describe(taint_read() & ~log->taints);

	kernel_log_read(log, record);
	if (!fault || log->splats)
		return;
	log->splats++;
	verdict_add(log->findings, STATUS_FAIL,
		    "the host's kernel had %s during the run, though its log has no splat", fault);
}
