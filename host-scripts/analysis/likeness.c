// SPDX-License-Identifier: MIT
/* Finds the settings and facts in which two runs differ. */
#include "analysis/comparison.h"

/* A fact that a setting decides has the setting's key as its name, so that they count as one. */
static const char *const facts[][2] = {
	{ "the scenario", "scenario/name" },
	{ "kvmpress's version", "kvmpress" },
	{ "the architecture", "host/arch" },
	{ "the kind of machine", "host/runs_on" },
	{ "the kind of clock", "host/clock" },
	{ "the processor", "host/cpu/model" },
	{ "the number of CPUs", "host/cpus" },
	{ "the CPU governor", "host/cpu/governor" },
	{ "the clock source", "host/clocksource" },
	{ "zswap", "host/zswap" },
	{ "swappiness", "host/swappiness" },
	{ "the kind of swap", "host/swaps/0/type" },
	{ "host.lru_gen", "host/lru_gen" },
	{ "host.thp", "host/thp" },
	{ "host.qemu", "guests/0/qemu/version" },
	{ "guest.kernel", "guests/0/kernel_image/sha256" },
	{ "memcached's version", "guests/0/memcached/version" },
};

/* Leaves out the kernel's file, which a boot loader names, and the lab's measured clock rate. */
static json_t *command_line(const json_t *host)
{
	auto_free char *line = xstrdup(json_get_text(host, "cmdline"));
	auto_text struct text kept = {};

	for (char *rest = line, *word; (word = strsep(&rest, " "));)
		if (!skip_prefix(word, "BOOT_IMAGE=") && !skip_prefix(word, "tsc_early_khz="))
			text_addf(&kept, " %s", word);
	return json_string(text_str(&kept));
}

static bool can_matter(const char *key)
{
	return !skip_prefix(key, "lab.") && !streq(key, "scenario.description") &&
	       !streq(key, "scenario.judge") && !streq(key, "scenario.variant");
}

/* Describes all that could matter in a run, by the names that a warning uses. */
static json_t *traits_of(const struct stored_run *run)
{
	const json_t *host = run->result.host;
	struct number memory = json_number_at(host, "memory_bytes");
	json_t *traits = json_object();

	list_for_each(setting, &run->result.scenario.settings)
		if (can_matter(setting->name))
			json_set_text(traits, setting->name, setting->text);
	for (size_t i = 0; i < ARRAY_SIZE(facts); i++)
		json_object_set(traits, facts[i][0], json_at(run->facts, facts[i][1]));
	json_object_set_new(traits, "the kernel",
			    json_sprintf("%s %s", json_get_text(host, "kernel"),
					 json_get_text(host, "build_id")));
	json_object_set_new(traits, "the kernel's command line", command_line(host));
	/* A lab's memory follows from its guests'. Rounding hides what kernels reserve. */
	if (!run->result.lab && memory.known)
		json_set_real(traits, "the host's memory", round(log2(memory.value + 1) * 4));
	return traits;
}

static void add_differences(struct strv *names, const struct stored_run *a,
			    const struct stored_run *b)
{
	auto_json json_t *first = traits_of(a), *second = traits_of(b), *both = json_copy(first);
	const char *name;
	json_t *value;

	json_object_update(both, second);
	json_object_foreach(both, name, value)
		if (!json_equal(json_object_get(first, name), json_object_get(second, name)) &&
		    !strv_contains(names, name))
			strv_add(names, name);
}

void likeness_check(struct samples *samples, const struct label *label, const struct label *base)
{
	auto_strv struct strv within = {}, between = {};
	auto_free char *unlike = NULL, *varied = NULL;

	list_for_each(run, &label->runs) {
		const struct stored_run *first = label_first_run(label, run->sweep);

		if (run != first)
			add_differences(&within, first, run);
		else if (label_first_run(base, run->sweep)->path)
			add_differences(&between, label_first_run(base, run->sweep), run);
	}
	unlike = strv_join_prose(&within);
	varied = strv_join_prose(&between);
	if (within.count)
		samples_warn(samples, "the runs of %s differ among themselves in %s", label->name,
			     unlike);
	if (between.count > 1)
		samples_warn(samples, "%s and %s differ in more than one thing: %s", base->name,
			     label->name, varied);
}
