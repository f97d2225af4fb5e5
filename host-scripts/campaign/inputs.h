/* SPDX-License-Identifier: MIT */
/*
 * What a run reads, known by its content, so that a folder of runs is never resumed or continued
 * with other inputs. Each is a line "sha256 HASH WHAT".
 */
#ifndef CAMPAIGN_INPUTS_H
#define CAMPAIGN_INPUTS_H

#include "launch/spec.h"

/* Adds those that @lines lacks: the kernel under test, the images, QEMU, and all of the next. */
int inputs_list(const struct run_spec *spec, struct strv *lines, struct error *err);
/* Only the files that the scenario names: a guest's kernel, programs, QEMU and disks. */
int inputs_list_named(const struct run_spec *spec, struct strv *lines, struct error *err);

/* Returns WHAT of the first input that is in both texts with another hash, or NULL. */
char *inputs_find_changed(const char *before, const char *now);

#endif
