// SPDX-License-Identifier: MIT
/* Lets a workload record its metrics and evidence, and tells it when to stop. */
#include "loadgen/micro/work.h"

#include <sys/mman.h>
#include <sys/resource.h>

#include "common/message.h"

void work_begin(struct work *work)
{
	char go;

	message_send(work->supervisor, message_new("ready"));
	TEMP_FAILURE_RETRY(read(work->supervisor, &go, 1));
	work->start = clock_ns();
}

bool work_continues(const struct work *work)
{
	uint64_t runtime = work->options->runtime;

	atomic_fetch_add_explicit(&work->progress->pulse, 1, memory_order_relaxed);
	return !work->progress->stop &&
	       (!work->start || !runtime || seconds_since(work->start) < (double)runtime);
}

static void add_metric(struct work *work, const char *name, json_t *value, const char *unit,
		       const char *better)
{
	json_object_set_new(
		json_child(work->results, "metrics"), name,
		json_pack("{s:o, s:s, s:s}", "value", value, "unit", unit, "better", better));
}

void work_metric(struct work *work, const char *name, double value, const char *unit,
		 const char *better)
{
	add_metric(work, name, json_real(value), unit, better);
}

void work_count(struct work *work, const char *name, uint64_t count, const char *unit)
{
	add_metric(work, name, json_integer((json_int_t)count), unit, "neither");
}

void work_unmeasured(struct work *work, const char *name, const char *reason)
{
	json_set_text(json_child(work->results, "unmeasured"), name, reason);
}

void work_warn(struct work *work, const char *format, ...)
{
	auto_free char *text = NULL;
	va_list args;

	va_start(args, format);
	text = xvasprintf(format, args);
	va_end(args);
	json_array_append_new(json_list(work->results, "warnings"), json_text(text));
}

void work_evidence(struct work *work, struct evidence evidence)
{
	evidence.holds = evidence_holds(&evidence);
	json_array_append_new(json_list(work->results, "evidence"),
			      schema_write(&evidence_schema, &evidence));
}

void work_publish(const struct work *work)
{
	message_send(work->supervisor,
		     json_pack("{s:s, s:O}", "type", "results", "results", work->results));
}

void *work_map(uint64_t size, struct error *err)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (memory != MAP_FAILED)
		return memory;
	error_sys_as(err, STATUS_USAGE, "cannot map %s", format_size(size).s);
	error_fix(err, "lower --size, or raise ulimit -v");
	return NULL;
}

uint64_t faults_so_far(void)
{
	struct rusage usage;

	getrusage(RUSAGE_SELF, &usage);
	return usage.ru_minflt + usage.ru_majflt;
}
