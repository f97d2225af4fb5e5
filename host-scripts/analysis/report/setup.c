// SPDX-License-Identifier: MIT
#include "analysis/report/setup.h"

#include "analysis/report/words.h"

static char *fact_of(const json_t *result, const char *path)
{
	const json_t *value = json_at(result, path);

	if (json_is_integer(value) && (has_suffix(path, "_bytes") || has_suffix(path, "page_size")))
		return xstrdup(format_size(json_integer_value(value)).s);
	return xstrdup(json_is_number(value)	? words_number(json_number_value(value)).s :
		       json_string_value(value) ?:
						  "");
}

static void add_fact(const struct comparison *comparison, struct strv *lines, const char *title,
		     const char *joint, const char *path)
{
	auto_strv struct strv values = {};
	bool same = true;

	for (size_t i = 0; i < comparison->labels.count; i++) {
		auto_free char *value =
			fact_of(samples_first_result(comparison->samples,
						     comparison->labels.items[i], NULL),
				path);

		strv_add(&values, value);
		same &= streq(value, values.items[0]);
	}
	for (size_t i = 0; i < (same ? MIN(values.count, 1) : values.count); i++) {
		if (*values.items[i] && same)
			strv_addf(lines, "%s%s%s", title, joint, values.items[i]);
		else if (*values.items[i])
			strv_addf(lines, "%s [%s]%s%s", title, comparison->labels.items[i], joint,
				  values.items[i]);
	}
}

static void add_facts(const struct comparison *comparison, struct strv *lines,
		      const char *const (*facts)[2])
{
	for (; (*facts)[0]; facts++)
		add_fact(comparison, lines, (*facts)[0], ": ", (*facts)[1]);
}

void setup_hardware(const struct comparison *comparison, struct strv *lines)
{
	static const char *const facts[][2] = {
		{ "Architecture", "host/arch" },
		{ "Runs on", "host/runs_on" },
		{ "CPU", "host/cpu/model" },
		{ "Sockets", "host/cpu/sockets" },
		{ "Cores", "host/cpu/cores" },
		{ "Threads", "host/cpus" },
		{ "Memory", "host/memory_bytes" },
		{ "First node's CPUs", "host/nodes/0/cpus" },
		{ "First node's memory", "host/nodes/0/memory_bytes" },
		{ "Swap", "plan/swap" },
		{ "Swap's model", "host/swaps/0/model" },
		{},
	};

	add_facts(comparison, lines, facts);
}

void setup_software(const struct comparison *comparison, struct strv *lines)
{
	static const char *const facts[][2] = {
		{ "Host's system", "host/os" },
		{ "Host's kernel", "host/kernel" },
		{ "Commit", "host/kernel_image/commit" },
		{ "Build id", "host/build_id" },
		{ "Page size", "host/page_size" },
		{ "lru_gen/enabled", "host/lru_gen" },
		{ "THP enabled", "host/thp" },
		{ "THP defrag", "host/thp_defrag" },
		{ "QEMU", "guests/0/qemu/version" },
		{ "Guest's system", "guests/0/os" },
		{ "Guest's kernel", "guests/0/kernel" },
		{ "memcached", "guests/0/memcached/version" },
		{ "kvmpress", "kvmpress" },
		{},
	};

	add_facts(comparison, lines, facts);
}

void setup_kernel(const json_t *result, struct strv *lines)
{
	static const char *const facts[][2] = {
		{ "Architecture", "host/arch" },
		{ "Release", "host/kernel" },
		{ "Commit", "host/kernel_image/commit" },
		{ "Describe", "host/kernel_image/describe" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(facts); i++)
		if (*json_text_at(result, facts[i][1]))
			strv_addf(lines, "   %s: %s", facts[i][0],
				  json_text_at(result, facts[i][1]));
}

void setup_tags(const struct comparison *comparison, struct strv *lines)
{
	static const char *const facts[][2] = {
		{ "kernel_version", "host/kernel" }, { "architecture", "host/arch" },
		{ "memory", "host/memory_bytes" },   { "cores", "host/cpu/cores" },
		{ "sockets", "host/cpu/sockets" },   { "platform", "host/cpu/model" },
		{ "test", "scenario/name" },	     {},
	};

	add_facts(comparison, lines, facts);
}

static void add_launch(const json_t *result, const char *label, struct strv *lines)
{
	auto_strv struct strv argv = {};
	auto_free char *command = NULL;
	json_t *override;
	size_t i;

	strv_add_all(&argv, "kvmpress", json_object_get(result, "checks") ? "stress" : "run");
	if (!json_object_get(result, "checks"))
		strv_add(&argv, json_text_at(result, "scenario/name"));
	if (json_object_get(result, "lab"))
		strv_add_all(&argv, "--arch", json_text_at(result, "host/arch"), "--kernel",
			     json_text_at(result, "host/kernel_image/name"));
	else
		strv_add(&argv, "--native");
	json_array_foreach(json_at(result, "scenario/overrides"), i, override)
		strv_add_all(&argv, "--set", json_string_value(override) ?: "");
	strv_add_all(&argv, "--label", label);
	command = strv_join(&argv);
	strv_addf(lines, "HOST $ %s", command);
}

void setup_procedure(const struct comparison *comparison, struct strv *lines)
{
	const json_t *first = samples_first_result(comparison->samples, NULL, NULL);

	for (size_t i = 0; i < comparison->labels.count; i++) {
		const json_t *result = samples_first_result(comparison->samples,
							    comparison->labels.items[i], NULL);

		if (json_at(result, "scenario/name"))
			add_launch(result, comparison->labels.items[i], lines);
	}
	add_fact(comparison, lines, "GUEST", " $ ", "guests/0/memcached/command");
	for (size_t i = 0; i < json_array_size(json_object_get(first, "phases")); i++) {
		auto_free char *path = xasprintf("phases/%zu/command", i),
			       *where = xasprintf("phases/%zu/where", i);

		add_fact(comparison, lines,
			 streq(json_text_at(first, where), "host") ? "HOST" : "GUEST", " $ ", path);
	}
}

void setup_notes(const struct comparison *comparison, struct strv *lines)
{
	static const char *const facts[][2] = {
		{ "Each guest's workload", "plan/footprint_bytes" },
		{ "What it may keep resident", "plan/limit_bytes" },
		{ "Pressure by", "plan/by" },
		{},
	};
	const json_t *first = samples_first_result(comparison->samples, NULL, NULL);
	bool emulated = false, tested = false;

	for_each_row(row, comparison) {
		emulated |= row->emulated;
		for (size_t i = 1; i < comparison->labels.count; i++)
			tested |= row->sides[i].p_adjusted >= 0;
	}
	if (emulated)
		strv_add(
			lines,
			"The host was emulated: its times say nothing about hardware, and are not judged.");
	if (json_get_bool(first, "fitted"))
		strv_add(lines, "The scenario was scaled to fit the machine.");
	if (tested)
		strv_add(
			lines,
			"p is from Welch's test, corrected by Holm for all that is judged. Below 0.05, a change counts as real.");
	if (*json_get_text(first, "sweep"))
		strv_addf(lines, "The set-up is given for %s.", json_get_text(first, "sweep"));
	add_facts(comparison, lines, facts);
	words_caveats(comparison, lines);
}
