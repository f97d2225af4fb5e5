// SPDX-License-Identifier: MIT
/* The figures that are not sampled each second: aging's own, and those of the opt-in probes. */
#include "host/aging/generations.h"
#include "host/probes/named.h"
#include "host/settings.h"
#include "run/state.h"

int observe_open(struct run *run, struct error *err)
{
	const struct scenario *scenario = run->plan->scenario;
	struct observer *observer = &run->observer;
	struct journal *journal = &run->host.journal;

	strv_split_list(&observer->names, scenario->probe.require);
	for (size_t i = 0; i < observer->names.count; i++)
		if (named_probe_open(&observer->required[i], observer->names.items[i], i, journal,
				     err))
			return error_wrap(err, "probe.require");
	if (scenario->probe.mmu_lock && lock_watch_open(&observer->lock, journal, err)) {
		err->status = err->status == STATUS_INVALID ? STATUS_SKIP : err->status;
		return error_wrap(err, "probe.mmu_lock");
	}
	return 0;
}

int observe_attach(struct run *run, struct error *err)
{
	auto_free pid_t *qemus = xcalloc(run->guest_count, sizeof(*qemus));

	for_each_guest(guest, run)
		qemus[guest->index] = guest->qemu.pid;
	if (run->plan->scenario->probe.mmu_lock &&
	    lock_watch_attach(&run->observer.lock, qemus, run->guest_count, err))
		return error_wrap(err, "probe.mmu_lock");
	return 0;
}

static void observe(struct run *run, struct observation *now)
{
	struct observer *observer = &run->observer;

	for (size_t i = 0; i < observer->names.count; i++)
		now->counted[i] = tracepoint_count(&observer->required[i], &now->hits[i]);
	now->lock = lock_watch_read(&observer->lock);
	now->aging_timed = ager_cpu_ns(&run->ager, &now->aging_ns);
}

void observe_begin(struct run *run)
{
	observe(run, &run->observer.before);
	histogram_clear(&run->ager.times);
}

void observe_end(struct run *run)
{
	observe(run, &run->observer.after);
	run->observer.passes = run->ager.times;
}

/* Takes over @value, which does not count if there is a @lack. */
static void put(struct run *run, const char *phase, struct metric metric, json_t *value,
		const char *lack)
{
	if (lack) {
		result_set_unmeasured(&run->record->result, phase, metric.name, lack);
		json_decref(value);
	} else {
		result_set_metric(&run->record->result, phase, &metric, value);
	}
}

static json_t *count(uint64_t value)
{
	return json_integer((json_int_t)value);
}

static json_t *percentile_ms(const struct histogram *histogram, double percent)
{
	return json_real((double)histogram_percentile(histogram, percent) / NS_PER_MS);
}

static void record_aging(struct run *run, const char *phase)
{
	const struct observer *observer = &run->observer;
	const struct histogram *passes = &observer->passes;
	const char *uncounted = run->ager.driver->pass ? NULL : "this driver has no passes";
	const char *untimed = uncounted ?: passes->count ? NULL : "no pass ended in this phase";

	put(run, phase, (struct metric){ "aging.passes", "passes" }, count(passes->count),
	    uncounted);
	put(run, phase, (struct metric){ "aging.pass_p50_ms", "ms", BETTER_LOWER, true },
	    percentile_ms(passes, 50), untimed);
	put(run, phase, (struct metric){ "aging.pass_max_ms", "ms", BETTER_LOWER, true },
	    percentile_ms(passes, 100), untimed);
	put(run, phase, (struct metric){ "aging.cpu_us", "us", BETTER_NEITHER, true },
	    count((observer->after.aging_ns - observer->before.aging_ns) / 1000),
	    observer->before.aging_timed && observer->after.aging_timed ?
		    NULL :
		    "its process cannot be seen");
}

static void record_generations(struct run *run, const char *phase)
{
	auto_free char *text = generations_read();
	const char *lack = lru_gen_bits() & LRU_GEN_CORE ? NULL : "MGLRU is off";
	uint64_t pages[MAX_GENERATIONS] = {};
	struct generations own;

	for_each_guest(guest, run) {
		if (!generations_parse(text ?: "", guest->cgroup->path, guest->place->node->id,
				       &own))
			lack = lack ?: "debugfs does not show the generations";
		for (size_t i = 0; i < MAX_GENERATIONS; i++)
			pages[i] += own.anon_pages[i];
	}
	for (size_t i = 0; i < MAX_GENERATIONS; i++) {
		auto_free char *name = xasprintf("lru_gen.gen%zu_pages", i);

		put(run, phase, (struct metric){ name, "pages" }, count(pages[i]), lack);
	}
}

static void record_lock(struct run *run, const char *phase)
{
	const struct lock_waits *before = &run->observer.before.lock,
				*after = &run->observer.after.lock;
	uint64_t contentions = after->contentions - before->contentions;
	/* Each CPU may be in a wait at the end, and a hundredth more would not show. */
	uint64_t timed =
		after->timed - before->timed + run->observer.lock.rings.cpus + contentions / 100;
	const char *lack =
		!after->contentions && run->plan->facts->arch->untraced_spinlocks ?
			"none was traced, and this architecture's spinlocks may lack the tracepoint" :
			NULL;

	put(run, phase, (struct metric){ "mmu_lock.contentions", "events", BETTER_LOWER },
	    count(contentions), lack);
	put(run, phase, (struct metric){ "mmu_lock.wait_us", "us", BETTER_LOWER, true },
	    count((after->ns - before->ns) / 1000),
	    lack			?:
		    timed < contentions ? "the waits came faster than they could be read" :
					  NULL);
}

void observe_record(struct run *run, const char *phase)
{
	const struct observer *observer = &run->observer;

	if (run->guest_count)
		record_generations(run, phase);
	if (run->ager.driver)
		record_aging(run, phase);
	if (run->plan->scenario->probe.mmu_lock)
		record_lock(run, phase);
	for (size_t i = 0; i < observer->names.count; i++) {
		json_t *totals = json_child(run->record->result.json, "probes");
		bool counted = observer->before.counted[i] && observer->after.counted[i];
		uint64_t hits = counted ? observer->after.hits[i] - observer->before.hits[i] : 0;
		const char *name = observer->names.items[i];
		auto_free char *metric = xasprintf("probe.%s", name);

		put(run, phase, (struct metric){ metric, "events" }, count(hits),
		    counted ? NULL : "its counter cannot be read");
		json_set_count(totals, name, json_get_count(totals, name) + hits);
	}
}

void observe_judge(struct run *run, bool any_time)
{
	const struct observer *observer = &run->observer;
	struct result *result = &run->record->result;

	for (size_t i = 0; i < observer->names.count; i++) {
		json_t *totals = json_child(result->json, "probes");
		const char *name = observer->names.items[i];
		uint64_t hits = json_get_count(totals, name);

		if (any_time)
			tracepoint_count(&observer->required[i], &hits);
		json_set_count(totals, name, hits);
		if (!hits)
			result_judge(result, STATUS_INVALID,
				     "probe.require: the run never reached %s", name);
	}
}

void observe_close(struct run *run)
{
	struct observer *observer = &run->observer;

	for (size_t i = 0; i < observer->names.count; i++)
		tracepoint_close(&observer->required[i]);
	lock_watch_close(&observer->lock);
	strv_free(&observer->names);
}
