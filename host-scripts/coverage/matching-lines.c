// SPDX-License-Identifier: MIT
/* Chooses the lines of whole files and functions. */
#include "coverage/chosen-lines.h"

#include <fnmatch.h>

struct pattern {
	const char *given;
	char *files, *functions;
	bool matched;
};

typedef LIST_OF(struct pattern) pattern_list;

/* It is FILES:FUNCTIONS, or either alone. A folder stands for all that is below it. */
static void parse(struct pattern *pattern, const char *given)
{
	const char *text = skip_prefix(given, "./") ?: given, *colon = strchr(text, ':');
	bool is_path = colon || strpbrk(text, "/.");
	int length = is_path ? (int)strcspn(text, ":") : 0;

	while (length && text[length - 1] == '/')
		length--;
	*pattern = (struct pattern){ given, length ? xasprintf("%.*s", length, text) : xstrdup("*"),
				     xstrdup(colon   ? colon + 1 :
					     is_path ? "*" :
						       text) };
}

static bool matches_file(const struct pattern *pattern, const struct source_file *file)
{
	return !fnmatch(pattern->files, file->name, FNM_LEADING_DIR) ||
	       !fnmatch(pattern->files, basename(file->name), 0);
}

static void choose_in(struct coverage *lines, struct source_file *file, pattern_list *patterns)
{
	const struct definition *last = NULL;
	const struct outline *outline;
	struct covered_file *chosen = NULL;
	bool wanted = false;

	list_for_each(pattern, patterns)
		wanted |= matches_file(pattern, file);
	outline = wanted ? source_open(file) : &(struct outline){};
	for (size_t i = 1; i <= outline->count; i++) {
		const struct source_line *line = &outline->lines[i];

		if (!line->kind || !line->owner || line->owner->is_macro)
			continue;
		wanted &= line->owner == last;
		list_for_each(pattern, patterns)
			if (line->owner != last && matches_file(pattern, file) &&
			    !fnmatch(pattern->functions, line->owner->name, 0))
				wanted = pattern->matched = true;
		last = line->owner;
		if (!wanted)
			continue;
		chosen = chosen ?: list_get(&lines->files, file->name);
		list_add(&chosen->lines)->number = i;
	}
}

static int compare_names(const void *a, const void *b)
{
	return strcmp((*(struct covered_file *const *)a)->name,
		      (*(struct covered_file *const *)b)->name);
}

int choose_matching_lines(struct coverage *lines, struct sources *sources, const struct strv *given,
			  struct error *err)
{
	auto_strv struct strv words = {};
	pattern_list patterns = {};
	int result = 0;

	if (sources_load(sources, NULL, err))
		return -1;
	strv_for_each(list, given)
		strv_split_list(&words, list);
	if (!words.count)
		strv_add(&words, "");
	strv_for_each(word, &words)
		parse(list_add(&patterns), word);
	list_for_each(file, &sources->files)
		choose_in(lines, file, &patterns);
	if (lines->files.count)
		qsort(lines->files.items, lines->files.count, sizeof(void *), compare_names);
	list_for_each(pattern, &patterns) {
		if (!pattern->matched && !result) {
			error_usage(err, "--coverage: \"%.80s\" matches no function of this kernel",
				    pattern->given);
			result = error_fix(err, "try mm/vmscan.c, virt/kvm/ or 'lru_gen_*'");
		}
		free(pattern->files);
		free(pattern->functions);
	}
	list_free(&patterns);
	return result;
}
