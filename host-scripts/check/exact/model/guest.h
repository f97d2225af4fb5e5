/* SPDX-License-Identifier: MIT */
/* The life of the guest that a model describes. */
#ifndef CHECK_EXACT_MODEL_GUEST_H
#define CHECK_EXACT_MODEL_GUEST_H

#include "check/exact/model/model.h"

struct guest_plan {
	struct slot slots[MAX_SLOTS + 1]; /* as in struct ram, and with their first pages */
	enum log_kind log;
	bool nests, aliases;
	bool pedantic; /* the faults that Linux is known to have count too */
};

/* As a list of steps names them. LOG_ANY is "", and they end with NULL. */
extern const char *const log_names[];

/* How far up the step "slot move" puts a memslot. */
#define MOVE_DISTANCE (2 * VM_ALIAS_DISTANCE)

size_t guest_plan_pages(const struct guest_plan *plan);
/* Returns the new slot, or NULL if there is no room for one. */
struct slot *guest_plan_add(struct guest_plan *plan, struct slot slot);

/* Fails with STATUS_SKIP if this host has no such memory. */
int guest_check_backing(struct exact *exact, enum backing backing, struct error *err);

/* Its memslots may move up by @room. Call guest_stop() after a failure too. */
int guest_start(struct model *model, struct exact *exact, const struct guest_plan *plan,
		uint64_t room, struct error *err);
/* With nested guests if there can be any. If not, @err says why. */
int guest_start_for_races(struct model *model, struct exact *exact, const struct guest_plan *plan,
			  struct error *err);
/* It also undoes what the steps have done to the host. */
void guest_stop(struct model *model);
/* Ends the child of the step "fork", if there is one. */
void guest_end_child(struct model *model);

#endif
