// SPDX-License-Identifier: MIT
/* Goes by what the lab said of itself and by the checks that ran, not by the flags. */
#include "report/tested.h"

#include "arch/arch.h"
#include "common/text.h"
#include "common/units.h"
#include "result/checks.h"
#include "scenario/backing.h"

static void add_list(struct text *out, const struct strv *items)
{
	auto_free char *list = strv_join_prose(items);

	text_addf(out, "%s", list);
}

static void add_cpu(struct text *out, const struct arch *arch, const json_t *host)
{
	const char *kind = arch->cpu_kind ? arch->cpu_kind(host) : NULL;
	const char *model = json_text_at(host, "cpu/model");

	text_addf(out, "%s %.*s CPU",
		  streq(json_get_text(host, "runs_on"), "emulator") ? "an emulated" : "a nested",
		  (int)strcspn(kind ?: model, ",("), kind ?: model);
}

static void add_modes(struct text *out, const struct arch *arch, const struct series_arch *done)
{
	auto_strv struct strv names = {};

	list_for_each(mode, &done->modes) {
		const char *name = mode->steps.count && arch->mmu_mode ?
					   arch->mmu_mode(series_tip(mode)->result.host) :
					   NULL;

		if (name && !strv_contains(&names, name))
			strv_add(&names, name);
	}
	text_addf(out, "%s", names.count ? " with " : "");
	add_list(out, &names);
}

static bool has_judged(const struct result *result, const char *const *names)
{
	for_each_entry(name, names) {
		const struct check_result *check = list_find(&result->checks, name);

		if (check && (!check->verdict.status || check->verdict.status == STATUS_FAIL))
			return true;
	}
	return false;
}

static bool has_left_out(const struct result *result, const char *part)
{
	auto_free char *start = xasprintf(LEFT_OUT_NOTE "%s:", part);

	list_for_each(check, &result->checks)
		strv_for_each(note, &check->notes)
			if (skip_prefix(note, start))
				return true;
	return false;
}

/* The checks of small pages have a memfd, and those of the host's steps each kind that it has. */
static void add_memory(struct text *out, const struct result *tip)
{
	static const struct {
		const char *name;
		enum backing backing;
	} others[] = { { "files", BACKING_FILE },
		       { "hugetlb", BACKING_HUGETLB },
		       { "guest_memfd", BACKING_GUEST_MEMFD } };
	const struct named_text *set = list_find(&tip->scenario.settings, "guest.backing");
	const char *backing = set && *set->text ? set->text : "anon";
	bool anonymous = !strcasecmp(backing, "anon");
	auto_strv struct strv kinds = {};

	strv_addf(&kinds, "%s %s pages", anonymous ? "anonymous" : backing,
		  format_size((uint64_t)json_number_at(tip->host, "page_size").value).s);
	if (has_judged(tip, STRINGS("huge-pages")))
		strv_add(&kinds, "PMD-sized THPs");
	if (has_judged(tip, STRINGS("large-folios")) && !has_left_out(tip, "mTHP"))
		strv_add(&kinds, "mTHP");
	if (anonymous && has_judged(tip, STRINGS("young-and-old", "eviction", "discard")))
		strv_add(&kinds, "a memfd");
	for (size_t i = 0; i < ARRAY_SIZE(others); i++)
		if (has_judged(tip, STRINGS("sharing")) &&
		    !has_left_out(tip, backings[others[i].backing].words))
			strv_add(&kinds, others[i].name);
	add_list(out, &kinds);
}

char *describe_tested(const struct series_arch *done)
{
	const struct result *tip = &series_tip(series_first_mode(done))->result;
	bool kasan = strstr(done->config ?: "", "\nCONFIG_KASAN=y");
	bool lockdep = strstr(done->config ?: "", "\nCONFIG_PROVE_LOCKING=y");
	const struct arch *arch = arch_find(done->name);
	struct text out = {};

	if (!done->config || !json_number_at(tip->host, "page_size").known)
		return NULL;
	text_addf(&out, "Tested: ");
	add_cpu(&out, arch, tip->host);
	add_modes(&out, arch, done);
	text_addf(&out, "; ");
	add_memory(&out, tip);
	if (kasan == lockdep)
		text_addf(&out, "; KASAN and lockdep %s.", kasan ? "on" : "off");
	else
		text_addf(&out, "; KASAN %s, lockdep %s.", kasan ? "on" : "off",
			  lockdep ? "on" : "off");
	return text_steal(&out);
}
