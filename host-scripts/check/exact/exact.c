// SPDX-License-Identifier: MIT
/* In the process of an exact check: its reports to the launcher, and what its host can do. */
#include "check/exact/exact.h"

#include <inttypes.h>

#include "common/file.h"
#include "result/checks.h"

#define LARGEST_THP (2 * MIB)

static void send_report(struct exact *exact, const struct report *report)
{
	write_all(exact->launcher, report, sizeof(*report));
}

/* Takes over @text. */
static void send_text(struct exact *exact, struct report report, char *text)
{
	snprintf(report.error.text, sizeof(report.error.text), "%s", text);
	free(text);
	send_report(exact, &report);
}

static uint64_t request(struct exact *exact, struct report report, const char *text)
{
	unsigned int before = exact->mailbox->answers;

	send_text(exact, report, xstrdup(text));
	while (exact->mailbox->answers == before)
		sleep_ms(1);
	return exact->mailbox->splats;
}

void exact_journal(struct exact *exact, enum change_kind kind, const char *path)
{
	request(exact, (struct report){ REQUEST_JOURNAL, kind }, path);
}

uint64_t exact_store_steps(struct exact *exact, const char *text, bool final)
{
	snprintf(exact->mailbox->steps, MAX_LIST_SIZE, "%s", text);
	return request(exact, (struct report){ REQUEST_STORE, final }, "");
}

uint64_t exact_count_splats(struct exact *exact)
{
	return request(exact, (struct report){ REQUEST_SPLATS }, "");
}

void exact_pulse(struct exact *exact)
{
	if (seconds_since(exact->last_pulse) < 1)
		return;
	exact->last_pulse = clock_ns();
	send_report(exact, &(struct report){ REPORT_PULSE });
}

void exact_step(struct exact *exact, const char *format, ...)
{
	send_text(exact, (struct report){ REPORT_STEP }, FORMAT_ARGS(format));
}

void exact_note(struct exact *exact, const char *format, ...)
{
	send_text(exact, (struct report){ REPORT_NOTE }, FORMAT_ARGS(format));
}

void exact_expect(struct exact *exact, uint64_t value, uint64_t least, const char *unit,
		  const char *format, ...)
{
	struct report report = { REPORT_FIGURE, value, least };

	snprintf(report.unit, sizeof(report.unit), "%s", unit);
	send_text(exact, report, FORMAT_ARGS(format));
}

void exact_count(struct exact *exact, const char *part, uint64_t count, const char *claim,
		 const char *name_format, ...)
{
	struct report report = { REPORT_FIGURE, count, 1, "pages" };

	snprintf(report.sentence, sizeof(report.sentence), "%s: all %" PRIu64 " %s", part, count,
		 claim);
	send_text(exact, report, FORMAT_ARGS(name_format));
}

void exact_report(struct exact *exact, const char *part, const struct error *err)
{
	struct report report = { REPORT_FINDING, .error = *err };

	if (err->status == STATUS_SKIP) {
		exact_note(exact, LEFT_OUT_NOTE "%s: %s%s%s", part, err->text,
			   *err->fix ? "; " : "", err->fix);
		return;
	}
	exact->failed |= err->status == STATUS_FAIL;
	error_record_context(&report.error, "%s", part);
	send_report(exact, &report);
}

uint64_t exact_count_entries(const struct exact *exact, pid_t pid, int vm, const char *name)
{
	auto_free char *path = xasprintf("kvm/%d-%d/%s", pid, vm, name ?: "");
	uint64_t count = 0;

	if (name)
		file_read_number(exact->debugfs, path, &count);
	return count;
}

int exact_needs_swap(const struct exact *exact, struct error *err)
{
	if (exact->backing != BACKING_FILE)
		return 0;
	return error_set(err, STATUS_SKIP, "it needs guest.backing = anon or memfd");
}

int exact_needs_own_host(const struct exact *exact, const char *why, struct error *err)
{
	if (exact->spec->own_boot)
		return 0;
	return error_set(err, STATUS_SKIP, "it is done only in the lab, since %s", why);
}

int exact_needs_other_node(const struct exact *exact, struct error *err)
{
	return exact->other_node < 0 ? error_set(err, STATUS_SKIP, "it needs two NUMA nodes") : 0;
}

int exact_needs_any_thp(const struct exact *exact, struct error *err)
{
	if (!exact->has_thp)
		return error_set(
			err, STATUS_SKIP,
			"this host lacks CONFIG_TRANSPARENT_HUGEPAGE, or its MMU has no huge pages");
	if (huge_page_size() > LARGEST_THP)
		return error_set(err, STATUS_SKIP,
				 NOT_APPLICABLE "this host's THPs have %s, and the most is %s",
				 format_size(huge_page_size()).s, format_size(LARGEST_THP).s);
	return 0;
}

int exact_needs_thp(const struct exact *exact, struct error *err)
{
	if (exact_needs_any_thp(exact, err))
		return -1;
	if (exact->backing != BACKING_ANON)
		return error_set(err, STATUS_SKIP, "THPs need guest.backing = anon");
	return 0;
}
