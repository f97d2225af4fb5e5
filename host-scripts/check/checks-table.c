// SPDX-License-Identifier: MIT
/* Lists the checks, and sorts them into tiers. */
#include "check/checks-table.h"

extern const struct check young_and_old, huge_pages, large_folios, aging_users, eviction, migration,
	dirty_log, discard, protection, remapping, sharing, memslots, access_paths, stale_tlb,
	nested, sequences, death, races, aging_reaches_kvm, hot_pages_stay_young,
	idle_pages_grow_old, hot_set_survives_reclaim, bystander_survives_reclaim, data_survives,
	teardown_under_aging, kernel_log_clean;

/* In the order in which they run. Add a row for a new one, above the last. */
static const struct check *const checks[] = {
	&young_and_old,
	&huge_pages,
	&large_folios,
	&aging_users,
	&eviction,
	&migration,
	&dirty_log,
	&discard,
	&protection,
	&remapping,
	&sharing,
	&memslots,
	&access_paths,
	&stale_tlb,
	&nested,
	&sequences,
	&death,
	&races,
	&aging_reaches_kvm,
	&hot_pages_stay_young,
	&idle_pages_grow_old,
	&hot_set_survives_reclaim,
	&bystander_survives_reclaim,
	&data_survives,
	&teardown_under_aging,
	&kernel_log_clean,
	NULL,
};

const struct check *checks_find(const char *name)
{
	for_each_entry(check, checks)
		if (streq(check->name, name))
			return check;
	return NULL;
}

/* The kernel's log is read in every tier. */
static bool is_in_exact_tier(const struct check *check)
{
	return check->exact || check == &kernel_log_clean;
}

static int check_wanted(const char *name, bool exact_only, struct error *err)
{
	const struct check *found = checks_find(name);
	auto_text struct text all = {};

	if (found && exact_only && !is_in_exact_tier(found))
		return error_usage(
			err,
			"--only: %s needs a Linux guest, so --tier exact leaves it out; drop one",
			name);
	if (found)
		return 0;
	for_each_entry(check, checks)
		text_addf(&all, "%s%s", all.length ? ", " : "", check->name);
	error_usage(err, "--only: there is no check \"%.60s\"", name);
	return error_fix(err, "there are %s", all.data);
}

int checks_choose(const struct run_spec *spec, struct strv *names, struct error *err)
{
	bool exact_only = spec_has_tier(spec, "exact");
	auto_strv struct strv wanted = {};

	if (spec->tier && !exact_only && !spec_has_tier(spec, "full") &&
	    !spec_has_tier(spec, "soak"))
		return error_usage(err,
				   "--tier: \"%.60s\" is not supported (try exact, full or soak)",
				   spec->tier);
	strv_for_each(list, &spec->only)
		strv_split_list(&wanted, list);
	if (spec->steps && !wanted.count)
		strv_add_all(&wanted, sequences.name, kernel_log_clean.name);
	if (spec->steps && !strv_contains(&wanted, sequences.name))
		return error_usage(
			err,
			"--replay is for the check %s, and --only leaves that out; drop --only",
			sequences.name);
	strv_for_each(name, &wanted)
		if (check_wanted(name, exact_only, err))
			return -1;
	for_each_entry(check, checks)
		if (wanted.count ? strv_contains(&wanted, check->name) :
				   !exact_only || is_in_exact_tier(check))
			strv_add(names, check->name);
	return 0;
}

bool checks_need_linux(const struct run_spec *spec)
{
	auto_strv struct strv names = {};
	bool any_exact = spec_has_tier(spec, "exact");
	struct error reported_later;

	checks_choose(spec, &names, &reported_later);
	strv_for_each(name, &names) {
		if (!is_in_exact_tier(checks_find(name)))
			return true;
		any_exact |= !!checks_find(name)->exact;
	}
	return !any_exact;
}

char *checks_describe(void)
{
	struct text out = {};

	text_addf(&out, "%-26s  %-5s  %s\n", "CHECK", "TIER", "WHAT IT CATCHES");
	for_each_entry(check, checks)
		text_addf(&out, "%-26s  %-5s  %s\n", check->name,
			  is_in_exact_tier(check) ? "exact" : "full", check->catches);
	text_addf(
		&out,
		"\nThe tier full, which is the default, includes exact. The tier soak is full with\n"
		"--duration %s.\n",
		format_seconds(SOAK_SECONDS).s);
	return text_steal(&out);
}
