// SPDX-License-Identifier: MIT
/* Cuts a machine's output into lines, logs them, and keeps those that explain a failure. */
#include "machine/console.h"

#include "common/units.h"
#include "kernelfs/splat.h"

#define DUMP_RULE "---------------------------------"
/* From arch/x86/boot/compressed/error.c. No newline follows, and the line before has the cause. */
#define DECOMPRESSOR_HALT " -- System halted"
#define MAX_LINE 500
#define MAX_LOGGED (64 * MIB)

static const char *find_fatal(const char *line, enum console_source source)
{
	if (source == FROM_QEMU)
		return strstr(line, "KVM internal error")	 ?:
			       strstr(line, "KVM: entry failed") ?:
								   strstr(line, "kvm run failed");
	return source == FROM_CONSOLE ? strstr(line, "Kernel panic") : NULL;
}

static void log_line(struct console *console, const char *line)
{
	auto_free char *whole = xasprintf("%s\n", line);

	if (!console->log || console->logged > MAX_LOGGED)
		return;
	console->log(console->context, whole);
	console->logged += strlen(whole);
	if (console->logged > MAX_LOGGED)
		console->log(console->context,
			     "kvmpress: the console floods, so the rest is left out\n");
}

static const char *skip_time(const char *line)
{
	return *line == '[' && strstr(line, "] ") ? strstr(line, "] ") + 2 : line;
}

const char *console_first_splat(const struct console *console)
{
	return console->trace.count ? skip_time(console->trace.items[0]) : NULL;
}

/* A panic's trace may be long gone from the tail, and the first splat is the one that tells. */
static void keep_trace(struct console *console, const char *line)
{
	if (console->trace.count >= CONSOLE_TRACE ||
	    (!console->trace.count && !is_splat(skip_time(line))))
		return;
	if (!console->trace.count)
		console->trace_start = console->lines;
	strv_add(&console->trace, line);
}

/*
 *	Dumping ftrace buffer:
 *	---------------------------------
 *	kvmpress-81   1..... 4230118us : kvm_age_hva: mmu notifier age hva: 0x7f21 -- 0x7f22
 *	---------------------------------
 */
static bool is_dumped(struct console *console, const char *line)
{
	if (has_suffix(line, DUMP_RULE))
		console->in_dump = !console->in_dump && strstr(console->last[FROM_CONSOLE] ?: "",
							       "Dumping ftrace buffer");
	return console->in_dump;
}

/*
 *	qemu-system-ppc64: Requested safe cache capability level not supported by KVM
 *	Try appending -machine cap-cfpc=broken
 */
static void keep_complaint(struct text *complaint, const char *line)
{
	bool starts = skip_prefix(line, "qemu") || complaint->length > MAX_LINE;

	if (starts)
		text_free(complaint);
	text_addf(complaint, "%s%s", complaint->length ? "; " : "", line);
}

static void end_line(struct console *console, enum console_source source)
{
	char *line = text_steal(&console->partial[source]);
	char **slot = &console->tail[console->lines % CONSOLE_TAIL];
	const char *fatal = find_fatal(line, source);

	if (!fatal && is_dumped(console, line)) {
		console->dumped++;
		log_line(console, line);
		free(line);
		return;
	}
	keep_trace(console, line);
	if (source == FROM_QEMU)
		keep_complaint(&console->complaint, line);
	console->lines++;
	if (fatal && !console->fatal)
		console->fatal = xstrdup(fatal);
	if (source == FROM_CONSOLE && streq(line, DECOMPRESSOR_HALT) && !console->fatal) {
		console->fatal = xstrdup(console->last[source] ?: line);
		console->undecompressed = true;
	}
	free(console->last[source]);
	console->last[source] = xstrdup(line);
	free(*slot);
	*slot = line;
	log_line(console, line);
}

void console_add(struct console *console, enum console_source source, const char *bytes,
		 size_t count)
{
	struct text *partial = &console->partial[source];

	for (const char *at = bytes; at < bytes + count; at++) {
		if (*at != '\n' && *at != '\r')
			text_add(partial, (*at >= ' ' && *at <= '~') || *at == '\t' ? at : "?", 1);
		if (partial->length && (*at == '\n' || partial->length == MAX_LINE ||
					streq(partial->data, DECOMPRESSOR_HALT)))
			end_line(console, source);
	}
}

void console_flush(struct console *console)
{
	for (size_t i = 0; i < CONSOLE_SOURCES; i++)
		console_add(console, i, "\n", 1);
}

void console_keep(const struct console *console, struct result *result, const char *name)
{
	size_t tail = console->lines - MIN(console->lines, CONSOLE_TAIL);
	bool apart = console->trace.count && console->trace_start < tail;
	size_t traced = apart ? console->trace_start + console->trace.count : 0;
	struct strv *lines;

	if (!console->lines)
		return;
	lines = &list_get(&result->console, name)->lines;
	strv_free(lines);
	if (apart)
		strv_concat(lines, &console->trace);
	if (apart && traced < tail)
		strv_add(lines, "...");
	for (size_t i = MAX(tail, traced); i < console->lines; i++)
		strv_add(lines, console->tail[i % CONSOLE_TAIL]);
}

void console_free(struct console *console)
{
	for (size_t i = 0; i < CONSOLE_SOURCES; i++) {
		text_free(&console->partial[i]);
		free(console->last[i]);
	}
	for (size_t i = 0; i < CONSOLE_TAIL; i++)
		free(console->tail[i]);
	text_free(&console->complaint);
	free(console->fatal);
	strv_free(&console->trace);
	*console = (struct console){};
}
