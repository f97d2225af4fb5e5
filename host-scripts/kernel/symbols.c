// SPDX-License-Identifier: MIT
/* Finds a kernel's debug information, and puts questions about it to kvmpress-symbols. */
#include "kernel/symbols.h"

#include <libgen.h>
#include <regex.h>

#include "common/text.h"
#include "support/paths.h"
#include "support/tool.h"

#define INSTALLED "/usr/lib/debug/lib/modules"
#define PLACE "[A-Za-z_][A-Za-z0-9_.]*\\+0x[0-9a-f]+/0x[0-9a-f]+"
/* The lines that give the instruction itself. All others give the one after a call. */
#define EXACT_PLACE "RIP: |pc : |NIP |WARNING: "

char *symbols_find(const char *tree, const char *release)
{
	const char *slash = has_suffix(tree ?: "", "/") ? "" : "/";

	if (tree)
		return path_if_there("%s%svmlinux.debug", tree, slash) ?:
			       path_if_there("%s%svmlinux", tree, slash);
	return path_if_there(INSTALLED "/%s/vmlinux", release) ?:
		       path_if_there("/lib/modules/%s/build/vmlinux", release);
}

/* Of the modules beside it, only KVM's are of interest. */
static void add_objects(struct strv *argv, const char *vmlinux)
{
	auto_free char *copy = xstrdup(vmlinux), *modules = NULL;
	auto_strv struct strv find = {};
	struct error ignored;

	strv_add(argv, vmlinux);
	strv_add_all(&find, "find", "-H", dirname(copy), "-path", "*/arch/*/kvm/*.ko");
	modules = tool_run(&find, NULL, &ignored);
	for_each_line(line, modules ?: "")
		strv_addf(argv, "%.*s", (int)strcspn(line, "\n"), line);
}

/* Adds one of @answers for each of @questions. */
static int ask(const char *vmlinux, const struct strv *questions, struct strv *answers,
	       struct progress *progress, struct error *err)
{
	auto_free char *program = path_of_own("kvmpress-symbols", err), *lines = NULL;
	auto_strv struct strv argv = {};

	if (!program)
		return -1;
	strv_add(&argv, program);
	add_objects(&argv, vmlinux);
	strv_add(&argv, "--");
	strv_concat(&argv, questions);
	lines = tool_run(&argv, progress, err);
	if (!lines)
		return -1;
	for_each_line(line, lines)
		strv_addf(answers, "%.*s", *line == '?' ? 0 : (int)strcspn(line, "\n"), line);
	return answers->count == questions->count ?
		       0 :
		       error_set(err, STATUS_ERROR, "kvmpress-symbols left a question unanswered");
}

/* Adds a question for each line that has a place, and the index of that line to @asked. */
static void list_places(const struct strv *lines, struct strv *questions, size_t *asked)
{
	regex_t place, exact;
	regmatch_t match;

	regcomp(&place, PLACE, REG_EXTENDED);
	regcomp(&exact, EXACT_PLACE, REG_EXTENDED | REG_NOSUB);
	for (size_t i = 0; i < lines->count; i++) {
		const char *line = lines->items[i];

		if (regexec(&place, line, 1, &match, 0))
			continue;
		asked[questions->count] = i;
		strv_addf(questions, "%.*s%s", (int)(match.rm_eo - match.rm_so), line + match.rm_so,
			  regexec(&exact, line, 0, NULL, 0) ? "-1" : "");
	}
	regfree(&place);
	regfree(&exact);
}

int symbols_annotate(const char *vmlinux, struct strv *lines, struct progress *progress,
		     struct error *err)
{
	auto_free size_t *asked = xcalloc(lines->count + 1, sizeof(*asked));
	auto_strv struct strv questions = {}, answers = {};

	list_places(lines, &questions, asked);
	if (questions.count && ask(vmlinux, &questions, &answers, progress, err))
		return -1;
	for (size_t i = 0; i < answers.count; i++) {
		auto_free char *longer =
			xasprintf("%s (%s)", lines->items[asked[i]], answers.items[i]);

		if (*answers.items[i])
			replace_string(&lines->items[asked[i]], longer);
	}
	return 0;
}
