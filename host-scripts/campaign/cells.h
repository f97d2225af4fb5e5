/* SPDX-License-Identifier: MIT */
/* The batch that --matrix and a scenario's variants make of one run, and its outcome. */
#ifndef CAMPAIGN_CELLS_H
#define CAMPAIGN_CELLS_H

#include "campaign/batch.h"
#include "launch/setup.h"
#include "result/result.h"

/* Adds a value of lab.append for each MMU mode of the lab. Each keeps what that has already. */
void cells_list_mmu_modes(const struct setup *setup, struct strv *values);

/* @values are those of --matrix. Without any, and without variants, the batch stays empty. */
int cells_list(struct batch *batch, const struct run_spec *base, const struct strv *values,
	       struct error *err);

/* Runs every cell, whatever the others gave. Calls @ended after each, as the last in @outcome. */
void cells_run(const struct batch *batch, struct matrix_result *outcome,
	       void (*ended)(const struct matrix_result *outcome, const void *context),
	       const void *context);
void matrix_result_free(struct matrix_result *outcome);

#endif
