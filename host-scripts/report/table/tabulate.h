/* SPDX-License-Identifier: MIT */
/* The grids of the short forms. Each function adds none if it has nothing to show. */
#ifndef REPORT_TABLE_TABULATE_H
#define REPORT_TABLE_TABULATE_H

#include "report/table/view.h"

/* The lines of a profile in a short form, and in a long one. */
#define FEW_FUNCTIONS 10
#define ALL_FUNCTIONS 40

/* The headlines: a line for each, or a cell for each if they are many. */
void tabulate_figures(struct grids *grids, const struct view *view);
/* The same, but it leaves out even a few that did not change. */
void tabulate_changes(struct grids *grids, const struct view *view);
/* The headlines with a column for each point, however few they are. */
void tabulate_figures_by_point(struct grids *grids, const struct view *view);

/* What the user asked to probe, but for the details of mmu_lock. A sweep has a column a point. */
void tabulate_probes(struct grids *grids, const struct view *view);
/* Who took mmu_lock at one point, in which mode, and for how long. */
void tabulate_locks(struct grids *grids, const struct view *view, const char *sweep);
/* The @most telling functions of each profile at one point. A label's runs are pooled. */
void tabulate_profiles(struct grids *grids, const struct view *view, const char *sweep,
		       size_t most);

/* The phases that replay a list, at one point. */
void tabulate_refaults(struct grids *grids, const struct view *view, const char *sweep);

/* The published result, if both labels repeat that experiment. */
void tabulate_published(struct grids *grids, const struct view *view);

/* All five; of a sweep, those for one point only at its last. With --metric, nothing. */
void tabulate_observations(struct grids *grids, const struct view *view);

#endif
