/* SPDX-License-Identifier: MIT */
/* The device tree of a lab whose QEMU leaves something out of its own. */
#ifndef MACHINE_DEVICE_TREE_H
#define MACHINE_DEVICE_TREE_H

#include "machine/machine.h"

/* Fails with STATUS_SKIP if the tools for it are missing. */
int device_tree_check_tools(struct error *err);

/*
 * Writes QEMU's tree, with @patch, into the last of the files in @how. That is how @lab is about to
 * be started, and its agent is set up for it.
 */
int device_tree_make(const struct machine *lab, struct launch how, const struct tree_patch *patch,
		     struct error *err);

#endif
