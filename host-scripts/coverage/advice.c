// SPDX-License-Identifier: MIT
/* Goes by a line's file, its function, the #if over it, and the test that kept it from running. */
#include "coverage/advice.h"

#include <fnmatch.h>

#include "coverage/line-judge.h"

/* Without its option, each still has a record with gcov, although it tests nothing. */
static const char *const assertions[][2] = {
	{ "VM_WARN", "CONFIG_DEBUG_VM=y" },
	{ "VM_BUG_ON", "CONFIG_DEBUG_VM=y" },
	{ "lockdep_assert_", "CONFIG_LOCKDEP=y" },
	{ "KVM_MMU_WARN_ON", "CONFIG_KVM_PROVE_MMU=y" },
};

/* As FILE:FUNCTION, what the checks with a Linux guest run and the exact ones do not. */
static const char *const linux_guests_only[] = {
	"virt/kvm/@(async_pf|coalesced_mmio|eventfd|irqchip).c:*",
	"virt/kvm/kvm_main.c:*@(_read_guest|_write_guest|gfn_to_hva_cache)*",
	"arch/*/kvm/@(lapic|ioapic|i8254|i8259|irq|mtrr).c:*",
	"arch/*/kvm/@(mmu/mmu|x86).c:*@(async_p|_apf_|kvm_mmu_try_split_huge_pages)*",
	"mm/memcontrol.c:*@(over_high|reclaim_high|overage|high_delay)*",
	NULL,
};

char *arch_folder_of(const char *file)
{
	const char *folder = skip_prefix(file, "arch/");

	return folder && strchr(folder, '/') ?
		       xasprintf("%.*s", (int)strcspn(folder, "/"), folder) :
		       NULL;
}

const struct arch *arch_of_folder(const char *folder)
{
	for_each_entry(arch, arches)
		if (streq(arch->kernel_name, folder))
			return arch;
	return NULL;
}

static bool is_idle_assertion(const struct source_file *file, size_t number, const char *config)
{
	const char *text = skip_blanks(file->outline.lines[file->outline.lines[number].first].text);

	for (size_t i = 0; i < ARRAY_SIZE(assertions); i++)
		if (skip_prefix(text, assertions[i][0]) && !strstr(config, assertions[i][1]))
			return true;
	return false;
}

/* Goes outward by the indentation to the first statement that ran. An else leads to its if. */
static char *find_deciding_test(const struct source_file *file, size_t number)
{
	const struct source_line *lines = file->outline.lines;
	size_t indent = indent_of(&lines[lines[number].first]);

	for (size_t i = lines[number].first - 1; i && lines[i].owner; i--) {
		const struct source_line *line = &lines[i];
		bool is_else = has_word(line->text, "else");

		if (line->owner != lines[number].owner || line->kind == KIND_HEAD)
			break;
		if (line->first != i || indent_of(line) >= indent || (!line->kind && !is_else))
			continue;
		if (line->kind == KIND_STATEMENT && file->counts[i].runs)
			return outline_join(&file->outline, line->first, line->last);
		indent = indent_of(line) + is_else;
	}
	return xstrdup("");
}

/* For an #else, it gives the #if. */
static char *find_guard(const struct source_file *file, size_t number, bool *negated)
{
	const struct source_line *lines = file->outline.lines;
	size_t guard = lines[number].guard;

	*negated = has_word(lines[guard].text, "else");
	guard = *negated ? lines[guard].guard : guard;
	return trim(outline_join(&file->outline, guard, lines[guard].last));
}

static char *name_other_arch(const char *test, const struct arch *own)
{
	for_each_entry(arch, arches)
		if (arch != own && strstr(test, arch->kernel_option))
			return xasprintf("add --arch %s", arch->name);
	return NULL;
}

bool is_under_other_arch(const struct source_file *file, size_t number, const struct arch *own)
{
	bool negated;
	auto_free char *guard = find_guard(file, number, &negated);
	auto_free char *advice = name_other_arch(guard, own);

	return advice && !negated && !strchr(guard, '!') && !strstr(guard, "ifndef");
}

static char *advise_on_guard(const struct source_file *file, size_t number, const struct arch *own)
{
	bool negated;
	auto_free char *guard = find_guard(file, number, &negated);

	if (is_under_other_arch(file, number, own))
		return name_other_arch(guard, own);
	return xasprintf("%s %.60s", negated ? "in the #else of" : "under", guard);
}

static bool follows(const struct lead *lead, const char *place, const char *test,
		    const struct checks_done *done)
{
	return (!lead->place || !fnmatch(lead->place, place, FNM_EXTMATCH)) &&
	       (!lead->test || strstr(test, lead->test)) &&
	       (!lead->cpu_flag || !has_word(done->cpu_flags, lead->cpu_flag)) &&
	       (!lead->by_mode || !done->every_mode);
}

static char *advise_on_run(const struct covered_line *line, const struct source_file *file,
			   const struct checks_done *done)
{
	auto_free char *place = xasprintf("%s:%s", file->name, line->function ?: "");
	auto_free char *test = find_deciding_test(file, line->number);

	for_each_entry(pattern, linux_guests_only)
		if (!done->linux_guest && !fnmatch(pattern, place, FNM_EXTMATCH))
			return xstrdup("try --tier full");
	for (const struct lead *lead = done->arch->lab.leads; lead && lead->advice; lead++)
		if (follows(lead, place, test, done))
			return xstrdup(lead->advice);
	if (done->only_some && line->state == LINE_NEVER_RAN)
		return name_other_arch(test, done->arch) ?: xstrdup("try without --only");
	return name_other_arch(test, done->arch);
}

static char *find_advice(const struct covered_line *line, const struct source_file *file,
			 const struct checks_done *done)
{
	auto_free char *folder = arch_folder_of(file->name);
	const struct arch *owner = folder ? arch_of_folder(folder) : done->arch;

	if (*file->readers)
		return line_is_left_out(file, line->number) ?
			       advise_on_guard(file, line->number, done->arch) :
			       advise_on_run(line, file, done);
	if (owner == done->arch)
		return xstrdup("the configuration leaves the file out");
	return owner ? xasprintf("add --arch %s", owner->name) :
		       xasprintf("there is no lab for %s", folder);
}

static bool is_followed(const char *advice, const struct checks_done *done)
{
	const char *flag = strstr(advice, "--arch ");

	return flag && done->arches && strv_contains(done->arches, flag + strlen("--arch "));
}

void advise(struct covered_line *line, const struct source_file *file,
	    const struct checks_done *done)
{
	if (line->state == LINE_RAN && is_idle_assertion(file, line->number, done->config)) {
		*line = (struct covered_line){ line->number, LINE_ABSENT,
					       .function = line->function,
					       .advice = xstrdup("add --config debug") };
	} else if (line->state == LINE_ABSENT || line->state == LINE_NEVER_RAN) {
		free(line->advice);
		line->advice = find_advice(line, file, done);
		if (line->advice && is_followed(line->advice, done))
			replace_string(&line->advice, NULL);
	}
}
