// SPDX-License-Identifier: MIT
/* Lists the findings of a comparison, and the machines and limits of its runs. */
#include "report/words.h"
#include "result/host-settings.h"

static const struct fact {
	const char *section, *title, *path;
} facts[] = {
	{ "Subject", "Scenario", "scenario/name" },
	{ "Subject", "Description", "scenario/settings/scenario.description" },
	{ "Subject", "Host's kernel", "host/kernel" },
	{ "Subject", "Kernel from", "host/kernel_image/name" },
	{ "Subject", "Describe", "host/kernel_image/describe" },
	{ "Subject", "Runs on", "host/runs_on" },
	{ "Hardware", "Architecture", "host/arch" },
	{ "Hardware", "Runs on", "host/runs_on" },
	{ "Hardware", "Clock", "host/clock" },
	{ "Hardware", "CPU", "host/cpu/model" },
	{ "Hardware", "Sockets", "host/cpu/sockets" },
	{ "Hardware", "Cores", "host/cpu/cores" },
	{ "Hardware", "Threads", "host/cpus" },
	{ "Hardware", "Memory", "host/memory_bytes" },
	{ "Hardware", "First node's CPUs", "host/nodes/0/cpus" },
	{ "Hardware", "First node's memory", "host/nodes/0/memory_bytes" },
	{ "Hardware", "Swap", "plan/swap" },
	{ "Hardware", "Swap's model", "host/swaps/0/model" },
	{ "Software", "Host's system", "host/os" },
	{ "Software", "Host's kernel", "host/kernel" },
	{ "Software", "Commit", "host/kernel_image/commit" },
	{ "Software", "Describe", "host/kernel_image/describe" },
	{ "Software", "Build id", "host/build_id" },
	{ "Software", "Page size", "host/page_size" },
	{ "Software", "lru_gen/enabled", "host/lru_gen" },
	{ "Software", "THP enabled", "host/thp" },
	{ "Software", "THP defrag", "host/thp_defrag" },
	{ "Software", "QEMU", "guests/0/qemu/version" },
	{ "Software", "Guest's system", "guests/0/os" },
	{ "Software", "Guest's kernel", "guests/0/kernel" },
	{ "Software", "memcached", "guests/0/memcached/version" },
	{ "Software", "kvmpress", "kvmpress" },
	{ "Notes", "Each guest's workload", "plan/footprint_bytes" },
	{ "Notes", "What it may keep resident", "plan/limit_bytes" },
	{ "Notes", "Pressure by", "plan/by" },
	{ "TAGS", "kernel_version", "host/kernel" },
	{ "TAGS", "architecture", "host/arch" },
	{ "TAGS", "memory", "host/memory_bytes" },
	{ "TAGS", "cores", "host/cpu/cores" },
	{ "TAGS", "sockets", "host/cpu/sockets" },
	{ "TAGS", "platform", "host/cpu/model" },
	{ "TAGS", "test", "scenario/name" },
	{ "KERNELS", "Architecture", "host/arch" },
	{ "KERNELS", "Release", "host/kernel" },
	{ "KERNELS", "Commit", "host/kernel_image/commit" },
	{ "KERNELS", "Describe", "host/kernel_image/describe" },
	{},
};

/* "" if the label's first run does not give it. */
static char *fact_of(const struct label *label, const char *path)
{
	const json_t *json = json_at(label_first_run(label, NULL)->facts, path);
	struct number number = json_to_number(json);
	bool is_size = has_suffix(path, "_bytes") || has_suffix(path, "page_size");

	if (number.whole && number.value >= 0 && is_size)
		return xstrdup(format_size((uint64_t)number.value).s);
	return xstrdup(number.known ? show_number(number.value).s : json_string_value(json) ?: "");
}

static char *setting_of(const struct label *label, const char *name)
{
	auto_host_settings host_setting_list settings = {};
	const struct host_setting *setting;

	host_settings_list(&settings, label_first_run(label, NULL)->result.host);
	setting = list_find(&settings, name);
	return xstrdup(setting ? setting->value : "");
}

static void add_fact(const struct comparison *comparison, struct strv *lines, const char *title,
		     char *(*value_of)(const struct label *label, const char *path),
		     const char *path)
{
	auto_free char *first = value_of(comparison->labels.items[0], path);
	auto_strv struct strv each = {};
	bool same = true;

	list_for_each(label, &comparison->labels) {
		auto_free char *value = value_of(label, path);

		same &= streq(value, first);
		if (*value)
			strv_addf(&each, "%s [%s]: %s", title, label->name, value);
	}
	if (!same)
		strv_concat(lines, &each);
	else if (*first)
		strv_addf(lines, "%s: %s", title, first);
}

static bool is_off_for_all(const struct comparison *comparison, const char *name)
{
	list_for_each(label, &comparison->labels) {
		auto_free char *value = setting_of(label, name);

		if (!streq(value, SETTING_OFF))
			return false;
	}
	return true;
}

static void add_settings(const struct comparison *comparison, struct strv *lines)
{
	auto_host_settings host_setting_list settings = {};
	auto_strv struct strv off = {};
	auto_free char *names = NULL;

	list_for_each(label, &comparison->labels)
		host_settings_list(&settings, label_first_run(label, NULL)->result.host);
	list_for_each(setting, &settings) {
		if (setting != list_find(&settings, setting->name))
			continue;
		if (is_off_for_all(comparison, setting->name))
			strv_add(&off, setting->name);
		else
			add_fact(comparison, lines, setting->name, setting_of, setting->name);
	}
	names = strv_join_prose(&off);
	if (off.count)
		strv_addf(lines, "Turned off: %s", names);
}

void setup_kernel(const struct label *label, struct strv *lines)
{
	for (const struct fact *fact = facts; fact->section; fact++) {
		auto_free char *value = fact_of(label, fact->path);

		if (*value && streq(fact->section, "KERNELS"))
			strv_addf(lines, "   %s: %s", fact->title, value);
	}
}

static void add_limits(const struct comparison *comparison, struct strv *lines)
{
	const struct stored_run *first = samples_first_run(comparison->samples, NULL);

	if (comparison->emulated && !result_is_counted(&first->result))
		strv_add(
			lines,
			"The host was emulated: its times say nothing about hardware, and are not judged.");
	if (first->result.fitted)
		strv_add(lines, "The scenario was scaled to fit the machine.");
	if (comparison->tests)
		strv_add(
			lines,
			"p is from Welch's test, corrected by Holm for all that is judged. Below 0.05, a change counts as real.");
	if (comparison->tests && comparison->counted)
		strv_addf(lines, "A count of instructions is taken to deviate by at least %g%%.",
			  100 * COUNTED_DEVIATION);
	if (comparison->tests && comparison->refaults)
		strv_addf(lines, "A count of refaults is taken to deviate by at least %g%%.",
			  100 * COUNTED_DEVIATION);
	if (*first->sweep)
		strv_addf(lines, "The set-up is given for %s.", first->sweep);
}

/* Those of the last label, whose kernel is the one with the patches. */
static void add_differences(const struct comparison *comparison, struct strv *lines)
{
	const struct label *last;

	if (!comparison->labels.count)
		return;
	last = comparison->labels.items[comparison->labels.count - 1];
	strv_for_each(line, &label_first_run(last, NULL)->result.differences)
		strv_addf(lines, "Unlike the published set-up, %s", line);
}

void setup_section(const struct comparison *comparison, const char *section, struct strv *lines)
{
	if (streq(section, "Findings") && is_told_in_full(comparison))
		words_findings(comparison, lines);
	if (streq(section, "Findings")) {
		words_omissions(comparison, lines);
		words_remarks(comparison, lines);
	}
	if (streq(section, "Notes"))
		add_limits(comparison, lines);
	for (const struct fact *fact = facts; fact->section; fact++)
		if (streq(fact->section, section))
			add_fact(comparison, lines, fact->title, fact_of, fact->path);
	if (streq(section, "Software"))
		add_settings(comparison, lines);
	if (streq(section, "Notes")) {
		add_differences(comparison, lines);
		words_caveats(comparison, lines);
	}
}
