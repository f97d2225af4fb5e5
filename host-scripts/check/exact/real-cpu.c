// SPDX-License-Identifier: MIT
/* Proves that this CPU's accessed bits can be trusted, and repeats what it may have upset. */
#include "check/exact/real-cpu.h"

#include "check/exact/script/script.h"

/* So few that they all stay in any TLB. */
#define PAGES 64
#define ROUNDS 4
#define ATTEMPTS 3
#define USE_THE_EMULATOR \
	"test this kernel in the emulated lab: kvmpress stress, without --native or --kvm"

enum finding {
	METHOD_LACKING,
	KERNEL_IS_WRONG, /* whatever the CPU does */
	IDLE_BUT_YOUNG,
	TOUCHED_BUT_OLD,
	ALL_RIGHT,
};

/* Each read of all pages is by other vCPUs, so that theirs are in the TLB too. */
static enum finding try_once(struct exact *exact, const struct aging_method *method,
			     enum log_kind log, bool guest_runs, struct error *err)
{
	auto_script struct script script = { exact, .method = method, .list.guest.log = log };
	struct dice dice = dice_new(0, 0);
	struct list_outcome outcome = {};

	guest_plan_add(&script.list.guest, (struct slot){ GIB, .pages = PAGES });
	script_begin(&script);
	script_add(&script, "write all");
	for (int round = 0; round < ROUNDS; round++) {
		for (size_t page = 0; page < PAGES; page++)
			script.range[page] = round % 2 ? !script.range[page] : dice_roll(&dice, 2);
		script_add(&script, "read all; read all; clear METHOD all");
		script_add(&script, guest_runs ? "read some; ask METHOD all" : "ask METHOD all");
	}
	if (!step_list_run(exact, &script.list, LIST_STRICT, &outcome, err))
		return ALL_RIGHT;
	if (err->status != STATUS_FAIL)
		return METHOD_LACKING;
	if (outcome.ages.missed)
		return TOUCHED_BUT_OLD;
	return outcome.ages.stray ? IDLE_BUT_YOUNG : KERNEL_IS_WRONG;
}

/* No CPU is to blame for a page that turns young while the guest stands still. */
static enum finding try_method(struct exact *exact, const struct aging_method *method,
			       enum log_kind log, struct error *err)
{
	enum finding finding = METHOD_LACKING;
	struct error unused;

	for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
		finding = try_once(exact, method, log, true, err);
		if (finding != IDLE_BUT_YOUNG &&
		    (finding != METHOD_LACKING || err->status != STATUS_INVALID))
			break;
	}
	if ((finding == IDLE_BUT_YOUNG || finding == TOUCHED_BUT_OLD) &&
	    try_once(exact, method, log, false, &unused) == IDLE_BUT_YOUNG)
		return KERNEL_IS_WRONG;
	return finding;
}

/*
 * Only aging shows KVM's accessed bits, and aging is what is being tested. So one method that gets
 * them right is the proof, and the others' faults are then the kernel's. Reclaim may flush by
 * itself, so its word counts only if there is no better.
 */
static enum finding try_methods(struct exact *exact, enum log_kind log, struct error *err)
{
	const struct aging_method *const methods[] = { &page_idle_method, &damon_method,
						       &walk_method,	  &rmap_method,
						       &classic_method,	  NULL };
	enum finding best = METHOD_LACKING;
	bool has_better = false;

	for_each_entry(method, methods) {
		struct error own = {};
		enum finding finding;

		if (best == ALL_RIGHT || (method == &rmap_method && has_better))
			break;
		finding = try_method(exact, method, log, &own);
		has_better |= finding && method->user != USER_RECLAIM;
		if (finding > best || (!best && (err->status == STATUS_SKIP || !err->status)))
			*err = own;
		best = MAX(best, finding);
	}
	return best;
}

static void judge_cpu(struct exact *exact, enum log_kind log, struct error *verdict)
{
	enum finding finding;

	exact_step(exact, "testing this CPU's accessed bits");
	finding = try_methods(exact, log, verdict);
	if (finding == METHOD_LACKING)
		return;
	if (finding == ALL_RIGHT && log == LOG_ANY)
		exact_note(exact, "on this CPU, our TLB flush works, and idle pages stay idle");
	if (finding == TOUCHED_BUT_OLD)
		error_set(
			verdict, STATUS_INVALID,
			"pages that the guest has read stay old: either our TLB flush does not work on this CPU, or no aging method sees KVM's accessed bits");
	else if (finding == IDLE_BUT_YOUNG)
		error_set(
			verdict, STATUS_INVALID,
			"idle pages do not stay idle on this CPU: they turn young when the guest reads others, as by a prefetcher");
	else
		*verdict = (struct error){};
	if (verdict->status)
		error_record_fix(verdict, USE_THE_EMULATOR);
}

/* Once for each check, which has a process of its own. */
static int prove_with(struct exact *exact, enum log_kind log, struct error *err)
{
	static struct error verdicts[LOG_RING + 1];
	static bool tried[LOG_RING + 1];

	if (!tried[log])
		judge_cpu(exact, log, &verdicts[log]);
	tried[log] = true;
	if (!verdicts[log].status)
		return 0;
	*err = verdicts[log];
	return -1;
}

/* The kind of dirty log may decide how the guest is flushed. See vm_flush(). */
static int prove(struct exact *exact, enum log_kind log, struct error *err)
{
	if (prove_with(exact, LOG_ANY, err))
		return -1;
	if (log == LOG_ANY || !prove_with(exact, log, err))
		return 0;
	if (err->status != STATUS_INVALID)
		return -1;
	return error_set(err, STATUS_SKIP,
			 "with the dirty log \"%s\", our TLB flush does not work on this CPU",
			 log_names[log]);
}

static bool asks_for_ages(const struct step_list *list)
{
	list_for_each(step, &list->steps)
		if (streq(step->kind->name, "ask"))
			return true;
	return false;
}

static bool has_only_strays(const struct list_outcome *outcome, const struct error *err)
{
	return err->status == STATUS_FAIL && outcome->ages.stray && !outcome->ages.missed;
}

/* A CPU's guesses differ from run to run. @outcome is that of a first run with strays. */
static int confirm_strays(struct exact *exact, const struct step_list *list,
			  enum list_rigour rigour, struct list_outcome *outcome, struct error *err)
{
	const struct list_outcome first = *outcome;
	bool alike = true;

	for (int attempt = 1; attempt < ATTEMPTS; attempt++) {
		*outcome = (struct list_outcome){ first.record };
		if (!step_list_run(exact, list, rigour, outcome, err)) {
			exact_note(
				exact,
				"an idle page was young in step %zu, but not when that was repeated; a CPU can cause that",
				first.reached);
			return 0;
		}
		if (!has_only_strays(outcome, err))
			return -1;
		alike &= outcome->reached == first.reached &&
			 outcome->ages.stray == first.ages.stray;
	}
	if (alike)
		return -1;
	err->status = STATUS_INVALID;
	error_wrap(err, "other idle pages turn young each time, which this CPU may cause");
	return error_fix(err, USE_THE_EMULATOR);
}

int step_list_run_fairly(struct exact *exact, const struct step_list *list, enum list_rigour rigour,
			 struct list_outcome *outcome, struct error *err)
{
	if (!exact->real_cpu)
		return step_list_run(exact, list, rigour, outcome, err);
	if (asks_for_ages(list) && prove(exact, list->guest.log, err))
		return -1;
	if (!step_list_run(exact, list, rigour, outcome, err) ||
	    (has_only_strays(outcome, err) && !confirm_strays(exact, list, rigour, outcome, err)))
		return 0;
	/* Some other steps rely on accessed bits too. A proof that holds leaves their error. */
	if (err->status == STATUS_FAIL && outcome->ages.missed)
		prove(exact, list->guest.log, err);
	return -1;
}
