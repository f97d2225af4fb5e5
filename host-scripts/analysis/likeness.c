// SPDX-License-Identifier: MIT
#include "analysis/likeness.h"

#include <math.h>

#include "common/text.h"

/* A setting that the host reads back goes by its key, so that the two count as one. */
static const char *const facts[][2] = {
	{ "the scenario", "scenario/name" },
	{ "kvmpress's version", "kvmpress" },
	{ "the architecture", "host/arch" },
	{ "the kind of machine", "host/runs_on" },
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

/* Less the kernel's own file, which a boot loader names, and the lab's measured clock rate. */
static json_t *command_line(const json_t *result)
{
	auto_free char *line = xstrdup(json_text_at(result, "host/cmdline"));
	auto_text struct text kept = {};

	for (char *rest = line, *word; (word = strsep(&rest, " "));)
		if (!skip_prefix(word, "BOOT_IMAGE=") && !skip_prefix(word, "tsc_early_khz="))
			text_addf(&kept, " %s", word);
	return json_string(text_str(&kept));
}

/* Returns an object of all that could matter in a run. */
static json_t *traits_of(const json_t *result)
{
	json_t *traits = json_object(), *value;
	const char *key;

	json_object_foreach(json_at(result, "scenario/settings"), key, value)
		if (!skip_prefix(key, "lab.") && !streq(key, "scenario.description") &&
		    !streq(key, "scenario.judge") && !streq(key, "scenario.variant"))
			json_object_set(traits, key, value);
	for (size_t i = 0; i < ARRAY_SIZE(facts); i++)
		if (json_at(result, facts[i][1]))
			json_object_set(traits, facts[i][0], json_at(result, facts[i][1]));
	json_object_set_new(traits, "the kernel",
			    json_sprintf("%s %s", json_text_at(result, "host/kernel"),
					 json_text_at(result, "host/build_id")));
	json_object_set_new(traits, "the kernel's command line", command_line(result));
	/* The lab's follows from the guests'. Kernels differ a little in what they keep. */
	if (!json_object_get(result, "lab"))
		json_set_real(
			traits, "the host's memory",
			round(log2(json_number_value(json_at(result, "host/memory_bytes")) + 1) *
			      4));
	return traits;
}

static void add_differences(struct strv *names, const json_t *a, const json_t *b)
{
	auto_json json_t *first = traits_of(a);
	auto_json json_t *second = traits_of(b);
	auto_json json_t *both = json_copy(first);
	const char *name;
	json_t *value;

	json_object_update(both, second);
	json_object_foreach(both, name, value)
		if (!json_equal(json_object_get(first, name), json_object_get(second, name)) &&
		    !strv_contains(names, name))
			strv_add(names, name);
}

static char *join(const struct strv *names)
{
	struct text line = {};

	for (size_t i = 0; i < names->count; i++)
		text_addf(&line, "%s%s",
			  !i		       ? "" :
			  i + 1 < names->count ? ", " :
						 " and ",
			  names->items[i]);
	return text_steal(&line);
}

static void check_label(struct samples *samples, const char *label, const json_t *results,
			const char *base)
{
	auto_json json_t *firsts = json_object();
	auto_strv struct strv within = {};
	auto_strv struct strv between = {};
	auto_free char *unlike = NULL, *varied = NULL;
	json_t *result;
	size_t i;

	json_array_foreach(results, i, result) {
		const char *sweep = json_get_text(result, "sweep");
		const json_t *first = json_object_get(firsts, sweep);

		if (first) {
			add_differences(&within, first, result);
			continue;
		}
		json_object_set(firsts, sweep, result);
		first = samples_first_result(samples, base, sweep);
		if (first)
			add_differences(&between, first, result);
	}
	unlike = join(&within);
	varied = join(&between);
	if (within.count)
		samples_warn(samples, "the runs of %s differ among themselves in %s", label,
			     unlike);
	if (between.count > 1)
		samples_warn(samples, "%s and %s differ in more than one thing: %s", base, label,
			     varied);
}

void likeness_check(struct samples *samples, const char *base)
{
	const char *label;
	json_t *results;

	json_object_foreach(samples->labels, label, results)
		check_label(samples, label, results, base);
}
