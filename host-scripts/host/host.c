// SPDX-License-Identifier: MIT
/* Makes the changes that a run needs on the host, and has them undone. */
#include "host/host.h"

#include <inttypes.h>

#include "common/clock.h"
#include "common/file.h"
#include "host/settings.h"
#include "host/tuning.h"
#include "host/undo.h"
#include "kernelfs/kernelfs.h"

/* Returns the path of the cgroup below which ours go, or NULL. */
static char *prepare_parent(struct host *host, const char *run, struct error *err)
{
	auto_free char *root = kernelfs_path("cgroup2");

	if (!root) {
		error_set(err, STATUS_SKIP, "cgroup v2 is not mounted");
		return NULL;
	}
	if (!systemd_is_init())
		return cgroup_hand_out_memory(&host->journal, root, err) ? NULL : xstrdup(root);
	if (scope_start(&host->scope, run, err) ||
	    cgroup_hand_out_memory(NULL, host->scope.path, err))
		return NULL;
	return xstrdup(host->scope.path);
}

static int create_shared_cgroup(struct host *host, const char *parent, const char *run,
				struct error *err)
{
	auto_free char *path = xasprintf("%s/%s-shared", parent, run);

	return cgroup_create(&host->shared_cgroup, &host->journal, path, err) ?:
		       cgroup_hand_out_memory(NULL, path, err);
}

static int create_cgroups(struct host *host, const char *run, const struct scenario *scenario,
			  struct error *err)
{
	size_t count = scenario->guest.count + scenario_has_phases(scenario, true);
	auto_free char *parent = prepare_parent(host, run, err), *for_ballast = NULL;

	if (!parent || (scenario_presses_by(scenario, "shared") &&
			create_shared_cgroup(host, parent, run, err)))
		return -1;
	host->cgroups = xcalloc(count, sizeof(*host->cgroups));
	while (host->cgroup_count < count) {
		const char *shared = host->cgroup_count < scenario->guest.count ?
					     host->shared_cgroup.path :
					     NULL;
		auto_free char *path =
			xasprintf("%s/%s-%zu", shared ?: parent, run, host->cgroup_count);

		if (cgroup_create(&host->cgroups[host->cgroup_count++], &host->journal, path, err))
			return -1;
	}
	for_ballast = xasprintf("%s/ballast-%s", parent, run);
	return scenario_presses_by(scenario, "node") ?
		       cgroup_create(&host->ballast_cgroup, &host->journal, for_ballast, err) :
		       0;
}

static int create_scratch(struct host *host, const char *run, struct error *err)
{
	host->scratch = xasprintf(STATE_FOLDER "/%s.tmp", run);
	if (journal_add(&host->journal, CHANGE_FOLDER, host->scratch, NULL, err))
		return -1;
	return mkdir(host->scratch, 0700) ? error_sys(err, "cannot create %s", host->scratch) : 0;
}

int host_prepare(struct host *host, const struct scenario *scenario, const struct swap_plan *swap,
		 struct strv *warnings, struct error *err)
{
	/* A removed cgroup can linger in the kernel under its name, so no name is used twice. */
	auto_free char *name = xasprintf("kvmpress-%" PRIu64 "-%d",
					 clock_read(CLOCK_REALTIME) / NS_PER_MS, getpid());
	bool own_phases = scenario_has_phases(scenario, true);
	bool keep = streq(scenario->host.tuning, "keep");

	*host = (struct host){ .journal = JOURNAL_CLOSED };
	/* Each guest takes a few, and one more for each CPU. */
	raise_file_limit();
	if (journal_open(&host->journal, err)) {
		/* What it holds is not ours to undo. */
		journal_close(&host->journal);
		return -1;
	}
	if (lru_gen_set(&host->journal, scenario->host.lru_gen, warnings, err) ||
	    thp_set(&host->journal, scenario->host.thp, err))
		return -1;
	if ((scenario->guest.count || pressure_is_asked(scenario)) &&
	    tuning_apply(&host->journal, keep, scenario->host.set, warnings, err))
		return -1;
	if (scenario_presses_by(scenario, "node") &&
	    oomd_pause(&host->journal, keep, warnings, err))
		return -1;
	if (swap->folder && swap_file_add(&host->journal, swap->folder, name, swap->file_size, err))
		return -1;
	if (own_phases && create_scratch(host, name, err))
		return -1;
	return create_cgroups(host, name, scenario, err);
}

int host_restore(struct host *host, struct error *err)
{
	int result = 0;

	/* First, as swapoff needs the memory. */
	for (size_t i = 0; i < MAX_NODES; i++)
		ballast_stop(&host->ballasts[i]);
	for (size_t i = 0; i < host->cgroup_count; i++)
		cgroup_close(&host->cgroups[i]);
	cgroup_close(&host->shared_cgroup);
	cgroup_close(&host->ballast_cgroup);
	free(host->cgroups);
	free(host->scratch);
	if (host->journal.dir >= 0)
		result = undo_changes(&host->journal, 0, NULL, err);
	scope_stop(&host->scope);
	journal_close(&host->journal);
	return result;
}

int host_recover(struct progress *progress, struct error *err)
{
	struct journal journal = JOURNAL_CLOSED;
	int result;

	if (!journal_exists())
		return 0;
	result = journal_open(&journal, err);
	if (!result) {
		progress_note(progress, "undoing what an earlier run left");
		result = undo_changes(&journal, 0, progress, err);
	}
	journal_close(&journal);
	return result;
}
