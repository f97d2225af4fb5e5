/* SPDX-License-Identifier: MIT */
/* A job that gets its reports from a test, and not from a program. */
#ifndef TESTS_JOB_H
#define TESTS_JOB_H

#include "common/message.h"
#include "workload/workload.h"

/* It is that of guest 3. */
static inline struct job job_new(const struct phase *phase)
{
	return (struct job){ phase, "guest 3", number_count(3), json_object(),
			     .own = xcalloc(1, phase->workload->report_size) };
}

static inline void job_free(struct job *job)
{
	job->phase->workload->free_report(job);
	json_decref(job->about);
	free(job->own);
}

#define auto_job __attribute__((cleanup(job_free)))

/* Takes over @fields, and gives them to the workload as a report of @type. */
static inline int job_report(struct job *job, const char *type, json_t *fields, struct error *err)
{
	auto_json json_t *message = message_new(type);

	if (json_object_update_new(message, fields))
		abort();
	return job->phase->workload->take_report(job, message, err);
}

/* A load's totals: those in the JSON @text, and 0 for every other count that is required. */
static inline json_t *load_totals_with(const char *text)
{
	json_t *totals =
		json_pack("{s:i, s:i, s:i, s:i, s:i, s:i, s:i}", "ops", 0, "hits", 0, "misses", 0,
			  "errors", 0, "stored_gets", 0, "stored_misses", 0, "seconds", 0);

	if (json_object_update_new(totals, json_loads(text, 0, NULL)))
		abort();
	return totals;
}

static inline int discard_bytes(struct record *record, const char *file, const void *bytes,
				size_t count, struct error *err)
{
	return 0;
}

static inline void discard_progress(struct progress *progress, struct progress_update update)
{
}

/* A record that keeps only its result, which the caller frees. */
static inline void record_init_in_memory(struct record *record)
{
	static const struct record_ops ops = { discard_bytes };

	record_init(record, &ops);
	record->progress.show = discard_progress;
}

/* Adds a phase to @result, as a run does before it records one. */
static inline struct phase_result *add_phase_result(struct result *result, const char *name)
{
	struct phase_result *about = list_add(&result->phases);

	*about = (struct phase_result){ xstrdup(name), .measured = true, .details = json_object() };
	return about;
}

#endif
