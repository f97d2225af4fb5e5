// SPDX-License-Identifier: MIT
/* The table of methods, and how their answers are judged. */
#include "check/exact/aging/method.h"

#include "bare/dirty.h"
#include "common/file.h"
#include "host/settings.h"
#include "kernelfs/memcg-flush.h"

/* In an order that changes lru_gen/enabled seldom. Add a row for a new one. */
static const struct aging_method *const methods[] = {
	&walk_method,	 &damon_method, &page_idle_method, &rmap_method, &look_around_method,
	&classic_method, NULL,
};

int trial_touch(struct trial *trial, struct error *err)
{
	return vm_flush(&trial->exact->vm, err) ?: guest_touch(trial->exact, trial->touches, err);
}

int trial_read_survivors(struct trial *trial, struct error *err)
{
	if (guest_look(trial->exact, err))
		return -1;
	for (size_t page = 0; page < trial->exact->ram.pages; page++)
		trial->young[page] = trial->exact->frames[page];
	return 0;
}

static void add_wrong(struct wrong_pages *wrong, const struct trial *trial, size_t page,
		      const char *what)
{
	wrong_add(wrong, &trial->exact->ram, page, "%s%s%s",
		  trial->describe ? trial->describe(trial, page) : "", trial->describe ? ", " : "",
		  what);
}

static int expect_survivors(struct trial *trial, struct error *err)
{
	struct wrong_pages wrong = {};

	if (trial_read_survivors(trial, err))
		return -1;
	for_each_used(page, trial->exact)
		if (trial->asked[page] && !trial->young[page])
			add_wrong(&wrong, trial, page, "had just been touched, but is old");
	return wrong_check(&wrong, err, "young pages are evicted");
}

int trial_ask_by_eviction(struct trial *trial, const struct scanner *scanner, struct error *err)
{
	struct exact *exact = trial->exact;

	scanner->prepare(exact);
	if (guest_touch_all(exact, TOUCH_READ, err) || scanner->scan_once(exact, err) ||
	    expect_survivors(trial, err))
		return -1;
	if (scanner->prepares_twice)
		scanner->prepare(exact);
	if (trial_touch(trial, err) || scanner->scan_once(exact, err))
		return -1;
	return trial_read_survivors(trial, err);
}

static const char *name_mistake(enum touch touch)
{
	if (!touch)
		return "was idle, but is young";
	if (touch & TOUCH_NESTED)
		return touch & TOUCH_WRITE ? "was written by the nested guest, but is old" :
					     "was read by the nested guest, but is old";
	return touch == TOUCH_WRITE ? "was written, but is old" : "was read, but is old";
}

static int judge(struct trial *trial, struct error *err)
{
	struct wrong_pages wrong = {};

	for_each_used(page, trial->exact) {
		if (!trial->asked[page])
			continue;
		if (trial->young[page] == !!trial->touches[page])
			trial->answers++;
		else
			add_wrong(&wrong, trial, page, name_mistake(trial->touches[page]));
	}
	return wrong_check(&wrong, err, "not exactly the touched pages are young");
}

/* Reclaim and migration that we did not ask for use up accessed bits too. */
static void excuse(struct exact *exact, const uint64_t *before, struct error *err)
{
	auto_free char *stat = NULL;
	const char *cause = NULL;
	uint64_t scanned = 0;

	memcg_flush();
	stat = file_read(exact->cgroup.dir, "memory.stat");
	if (keyed_number(stat ?: "", "pgscan_kswapd", &scanned) && scanned)
		cause = "kswapd has scanned";
	for_each_used(page, exact)
		if (exact->frames[page] && exact->frames[page] != before[page] && !cause)
			cause = "the host has migrated";
	if (!cause)
		return;
	err->status = STATUS_INVALID;
	error_record_context(err, "%s the guest's pages meanwhile, so this proves nothing", cause);
	error_record_fix(err, "try again when the host has memory to spare");
}

int trial_run(struct trial *trial, struct error *err)
{
	struct exact *exact = trial->exact;
	auto_free uint64_t *before = guest_array(exact, uint64_t);

	if (guest_settle(exact, err))
		return -1;
	memcpy(before, exact->frames, exact->ram.pages * sizeof(*before));
	if (!trial->method->ask(trial, err) && !judge(trial, err))
		return 0;
	if (err->status == STATUS_FAIL)
		excuse(exact, before, err);
	return -1;
}

static int set_lru_gen(const struct exact *exact, const struct aging_method *method,
		       struct error *err)
{
	unsigned long bits = exact->lru_gen & ~method->lru_gen_off;
	auto_free char *value = xasprintf("%lu", bits);

	return bits == lru_gen_bits() ? 0 : file_write(AT_FDCWD, LRU_GEN_ENABLED, value, err);
}

int methods_try(struct trial trial, int (*rounds)(struct trial *trial, struct error *err),
		struct error *err)
{
	struct exact *exact = trial.exact;
	auto_free bool *asked = guest_array(exact, bool), *young = guest_array(exact, bool);
	auto_free enum touch *touches = guest_array(exact, enum touch);
	bool any = false;

	trial.asked = asked;
	trial.young = young;
	trial.touches = touches;
	for_each_entry(method, methods) {
		struct trial own = trial;

		if (trial.huge && method->small_only)
			continue;
		own.method = method;
		exact_step(exact, "asking through %s", method->name);
		if (method->check(exact, err) || set_lru_gen(exact, method, err) ||
		    rounds(&own, err)) {
			exact_report(exact, method->name, err);
			any |= err->status != STATUS_SKIP;
			continue;
		}
		exact_count(exact, method->name, own.answers, "answers were right",
			    "right answers from %s", method->name);
		any = true;
	}
	return any ? 0 : error_set(err, STATUS_SKIP, "this host has no aging method that asks KVM");
}
