// SPDX-License-Identifier: MIT
/* Finds the settings and facts in which two runs differ. */
#include "analysis/comparison.h"
#include "kernelfs/mm-settings.h"
#include "result/host-settings.h"

/*
 * A fact that a setting decides has the setting's key as its name, so that they count as one. The
 * third column is the file by which host.set would decide it.
 */
static const char *const facts[][3] = {
	{ "the scenario", "scenario/name" },
	{ "kvmpress's version", "kvmpress" },
	{ "the architecture", "host/arch" },
	{ "the kind of machine", "host/runs_on" },
	{ "the kind of clock", "host/clock" },
	{ "the processor", "host/cpu/model" },
	{ "the number of CPUs", "host/cpus" },
	{ "the CPU governor", "host/cpu/governor" },
	{ "the clock source", "host/clocksource" },
	{ "swappiness", "host/swappiness", "/proc/sys/vm/swappiness" },
	{ "the kind of swap", "host/swaps/0/type" },
	{ "host.lru_gen", "host/lru_gen", LRU_GEN_ENABLED },
	{ "host.thp", "host/thp", THP_ENABLED },
	{ "host.qemu", "guests/0/qemu/version" },
	{ "lab.qemu", "lab/qemu/version" },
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

static bool has_set(const struct stored_run *run, const char *path)
{
	return path && json_object_get(json_object_get(run->result.host, "set"), path);
}

static void add_differences(struct strv *names, const struct stored_run *a,
			    const struct stored_run *b)
{
	auto_json json_t *first = traits_of(a), *second = traits_of(b), *both = json_copy(first);
	const char *name;
	json_t *value;

	json_object_update(both, second);
	for (size_t i = 0; i < ARRAY_SIZE(facts); i++)
		if (has_set(a, facts[i][2]) != has_set(b, facts[i][2]) ||
		    (has_set(a, facts[i][2]) && !json_equal(json_object_get(first, "host.set"),
							    json_object_get(second, "host.set"))))
			json_object_del(both, facts[i][0]);
	json_object_foreach(both, name, value)
		if (!json_equal(json_object_get(first, name), json_object_get(second, name)) &&
		    !strv_contains(names, name))
			strv_add(names, name);
}

/* NULL stands for one that was not recorded. That is worth a word only beside one that is on. */
static bool settings_differ(const struct host_setting *a, const struct host_setting *b)
{
	if (a && b)
		return !streq(a->value, b->value);
	return host_setting_is_on(a ?: b) && !(a ?: b)->is_detail;
}

/* Adds "zswap (off against on)" and the like. */
static void add_settings(struct strv *lines, const struct stored_run *a, const struct stored_run *b)
{
	auto_host_settings host_setting_list first = {}, second = {}, both = {};

	host_settings_list(&first, a->result.host);
	host_settings_list(&second, b->result.host);
	host_settings_list(&both, a->result.host);
	host_settings_list(&both, b->result.host);
	list_for_each(setting, &both) {
		const struct host_setting *one = list_find(&first, setting->name);
		const struct host_setting *other = list_find(&second, setting->name);
		auto_free char *line =
			xasprintf("%s (%s against %s)", setting->name, one ? one->value : "unknown",
				  other ? other->value : "unknown");

		if (settings_differ(one, other) && !strv_contains(lines, line))
			strv_add(lines, line);
	}
}

static bool uses_zswap(const struct label *label)
{
	return json_get_bool(label_first_run(label, NULL)->result.host, "zswap");
}

/* Even one of these is told, since a user who varies the kernel may not know of it. */
static void warn_of_settings(struct samples *samples, const struct label *label,
			     const struct label *base, const struct strv *settings)
{
	auto_free char *list = strv_join_prose(settings);

	if (settings->count)
		samples_warn(samples, "the hosts of %s and %s differ in %s", base->name,
			     label->name, list);
	if (label != base && (uses_zswap(label) || uses_zswap(base)))
		samples_warn(
			samples,
			"pswpin and pswpout leave out the pages that zswap holds; host.zswpin and host.zswpout count those");
}

void likeness_check(struct samples *samples, const struct label *label, const struct label *base)
{
	auto_strv struct strv within = {}, between = {}, settings = {};
	auto_free char *unlike = NULL, *varied = NULL;

	list_for_each(run, &label->runs) {
		const struct stored_run *first = label_first_run(label, run->sweep);
		const struct stored_run *other = label_first_run(base, run->sweep);

		if (run != first) {
			add_differences(&within, first, run);
			add_settings(&within, first, run);
		} else if (other->path) {
			add_differences(&between, other, run);
			add_settings(&settings, other, run);
		}
	}
	unlike = strv_join_prose(&within);
	varied = strv_join_prose(&between);
	if (within.count)
		samples_warn(samples, "the runs of %s differ among themselves in %s", label->name,
			     unlike);
	if (between.count > 1)
		samples_warn(samples, "%s and %s differ in more than one thing: %s", base->name,
			     label->name, varied);
	warn_of_settings(samples, label, base, &settings);
}
