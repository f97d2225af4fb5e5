/* SPDX-License-Identifier: MIT */
/* The builds and checks of a series on one architecture. */
#ifndef CAMPAIGN_SERIES_CHECKS_H
#define CAMPAIGN_SERIES_CHECKS_H

#include "kernel/build.h"
#include "launch/spec.h"
#include "result/series-result.h"

/* What all architectures share. */
struct series_work {
	struct kernel_source *source;
	struct series_result *result;
	void (*ended)(const struct result *result);
	bool each, every_mode, reuse_base;
	struct run_spec checks;
	struct strv planned; /* the names of the architectures */
	struct progress progress;
};

struct job_of_arch {
	const struct arch *arch;
	struct strv fragments;
	struct strv
		modes; /* lab.append for each MMU mode, the usual first; none if that is fixed */
};

/* After a failure, @arch has the steps that were completed. */
int series_check_arch(struct series_work *all, const struct job_of_arch *job,
		      struct series_arch *arch, struct error *err);

/* Does one run, unless it is a base's that may be reused. Returns its exit code, or -1. */
int series_carry_out(const struct series_work *all, const struct run_spec *spec, bool is_base,
		     struct result *result, struct error *err);

/* Fails for a run that has ended with @status, and without the kernel having had its say. */
int series_stopped(const struct verdict *verdict, enum status status, struct error *err);

#endif
