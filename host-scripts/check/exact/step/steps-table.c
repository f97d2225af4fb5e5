// SPDX-License-Identifier: MIT
/* Lists the kinds of step. */
#include "check/exact/step/steps-table.h"

extern const struct step_kind read_step, write_step, fill_step, record_step, prefault_step,
	slot_step, log_step, collect_step, allocate_step, discard_step, free_step, evict_step,
	drop_step, cold_step, protect_step, unmap_step, truncate_step, poison_step, remap_step,
	move_step, fork_step, split_step, collapse_step, merge_step, migrate_step, soft_dirty_step,
	trap_step, post_copy_step, sync_step, swap_step, age_step, clear_step, ask_step, scout_step,
	pressure_step;

/* Add a row for a new one. The guest's come first, and then the VMM's and the host's. */
const struct step_kind *const step_kinds[] = {
	&read_step,	&write_step,	  &fill_step,	  &record_step,
	&prefault_step, &slot_step,	  &log_step,	  &collect_step,
	&allocate_step, &discard_step,	  &free_step,	  &evict_step,
	&drop_step,	&cold_step,	  &protect_step,  &unmap_step,
	&truncate_step, &poison_step,	  &remap_step,	  &move_step,
	&fork_step,	&split_step,	  &collapse_step, &merge_step,
	&migrate_step,	&soft_dirty_step, &trap_step,	  &post_copy_step,
	&sync_step,	&swap_step,	  &age_step,	  &clear_step,
	&ask_step,	&scout_step,	  &pressure_step, NULL,
};
