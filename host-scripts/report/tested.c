// SPDX-License-Identifier: MIT
/* Goes by what the lab said of itself and by the checks that ran, not by the flags. */
#include "report/tested.h"

#include "arch/arch.h"
#include "common/text.h"
#include "common/units.h"

static void add_list(struct text *out, const struct strv *items)
{
	for (size_t i = 0; i < items->count; i++)
		text_addf(out, "%s%s",
			  !i		       ? "" :
			  i + 1 < items->count ? ", " :
						 " and ",
			  items->items[i]);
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

/* The exact checks with small pages have a memslot in a memfd, whatever guest.backing says. */
static void add_memory(struct text *out, const struct result *tip)
{
	const struct named_text *set = list_find(&tip->scenario.settings, "guest.backing");
	const char *backing = set && *set->text ? set->text : "anon";
	bool anonymous = !strcasecmp(backing, "anon");
	auto_strv struct strv kinds = {};

	strv_addf(&kinds, "%s %s pages", anonymous ? "anonymous" : backing,
		  format_size((uint64_t)json_number_at(tip->host, "page_size").value).s);
	if (has_judged(tip, STRINGS("huge-pages")))
		strv_add(&kinds, "PMD-sized THPs");
	if (anonymous && has_judged(tip, STRINGS("young-and-old", "eviction", "discard")))
		strv_add(&kinds, "a memfd");
	add_list(out, &kinds);
	text_addf(out, ", but no other folio sizes");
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
