/* SPDX-License-Identifier: MIT */
/* The workloads "micro" and "exec" both run kvmpress-micro. Their files share this. */
#ifndef WORKLOAD_MICRO_MICRO_H
#define WORKLOAD_MICRO_MICRO_H

#include "loadgen/micro/options.h"
#include "workload/workload.h"

extern const struct workload micro_workload;

/* phase.own. They point into the phase's argv. */
static inline struct micro_options *micro_of(const struct phase *phase)
{
	return phase->own;
}

/* job.own. It is empty until the job has ended. */
struct micro_report {
	metric_list metrics;
	text_map unmeasured;
	evidence_list evidence;
	struct strv warnings;
};

/* Parses the phase's argv, and fills in what follows from that and from its footprint. */
int micro_finish_plan(struct workplan *work, struct phase *phase, struct error *err);
void micro_describe(const struct workplan *work, const struct phase *phase, struct text *out);

/* fit-micro.c */
int micro_fit(struct fit *fit, const struct workplan *work, struct error *err);

/* report-micro.c */
int micro_take_report(struct job *job, const json_t *message, struct error *err);
void micro_free_report(struct job *job);
void micro_record(const job_list *jobs, struct record *record, struct phase_result *about);
/* The same for another program that reports as kvmpress-micro does. */
void micro_record_as(const char *workload, const job_list *jobs, struct record *record,
		     struct phase_result *about);
void micro_judge_work(const struct job *job, struct verdict *verdict, evidence_list *list);

/* For the struct workload of any workload that runs kvmpress-micro. */
#define MICRO_REPORT_OPERATIONS                                                       \
	.report_size = sizeof(struct micro_report), .take_report = micro_take_report, \
	.free_report = micro_free_report, .record = micro_record, .judge_work = micro_judge_work

#endif
