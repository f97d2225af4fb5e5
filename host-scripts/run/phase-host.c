// SPDX-License-Identifier: MIT
/* Gives a phase the LRU, the folios and the pressure that it asks for. */
#include "run/phase-host.h"

#include "host/settings.h"
#include "host/undo.h"
#include "run/pressure.h"

/*
 * To offer a size may start khugepaged, which raises the watermarks by more than a full node has
 * left. So that is never done under pressure, and the size stays for the replays that follow.
 */
static int offer_folios(struct run *run, const struct phase *phase, struct error *err)
{
	uint64_t bytes = phase->limit ? phase->mthp.bytes ?: run->folios.bytes : 0;
	struct journal *journal = &run->host.journal;

	if (bytes == run->folios.bytes)
		return 0;
	if (pressure_lift(run, err) ||
	    (run->folios.bytes && undo_changes(journal, run->folios.changes, NULL, err)))
		return -1;
	run->folios.bytes = bytes;
	run->folios.changes = journal->changes.count;
	return bytes ? thp_offer_size(journal, bytes, phase->mthp.shmem,
				      run->plan->scenario->host.set, err) :
		       0;
}

int phase_enter(struct run *run, const struct phase *phase, struct error *err)
{
	return offer_folios(run, phase, err) ?: pressure_enter(run, phase, err);
}

/* A phase finds out itself whether it got the folios that it asked for. */
int phase_set_host(struct run *run, const struct phase *phase, struct error *err)
{
	const struct scenario *scenario = run->plan->scenario;
	struct journal *journal = &run->host.journal;
	auto_strv struct strv warnings = {};

	if (phase->written->lru_gen &&
	    lru_gen_set(journal, phase->written->lru_gen, &warnings, err))
		return -1;
	strv_for_each(warning, &warnings)
		record_warning(run->record, "phase %s: %s", phase->name, warning);
	if (!phase->mthp.bytes || phase->limit || streq(scenario->host.thp, "never"))
		return 0;
	return thp_offer_size(journal, phase->mthp.bytes, phase->mthp.shmem, scenario->host.set,
			      err);
}
