// SPDX-License-Identifier: MIT
/*
 *	diff --git a/mm/vmscan.c b/mm/vmscan.c
 *	--- a/mm/vmscan.c
 *	+++ b/mm/vmscan.c
 *	@@ -4210,6 +4210,7 @@ bool lru_gen_look_around(struct page_vma_mapped_walk *pvmw)
 */
#include "coverage/diff.h"

#include "common/text.h"

/* A tab follows a name that has a blank. */
static void take_name(char **name, const char *text)
{
	free(*name);
	*name = streq(text, "/dev/null") ? NULL : xasprintf("%.*s", (int)strcspn(text, "\t"), text);
}

static void take_header(struct diff_walk *walk)
{
	const char *text = walk->text, *name;

	if (skip_prefix(text, "diff ")) {
		walk->in_hunk = false;
	} else if (skip_prefix(text, "@@ -")) {
		walk->in_hunk = true;
		walk->old_line = strtoul(text + strlen("@@ -"), NULL, 10);
		walk->new_line = strtoul(strchrnul(text, '+'), NULL, 10);
	} else if ((name = skip_prefix(text, "--- "))) {
		take_name(&walk->old_file, skip_prefix(name, "a/") ?: name);
	} else if ((name = skip_prefix(text, "+++ "))) {
		take_name(&walk->new_file, skip_prefix(name, "b/") ?: name);
	}
}

bool diff_next(struct diff_walk *walk)
{
	walk->old_line += walk->sign == '-' || walk->sign == ' ';
	walk->new_line += walk->sign == '+' || walk->sign == ' ';
	free(walk->text);
	if (!*walk->rest) {
		free(walk->old_file);
		free(walk->new_file);
		return false;
	}
	walk->text = xasprintf("%.*s", (int)strcspn(walk->rest, "\n"), walk->rest);
	walk->rest = next_line(walk->rest);
	walk->sign = (char)(walk->in_hunk && strchr("+- ", *walk->text) ? *walk->text : 0);
	if (!walk->sign)
		take_header(walk);
	return true;
}
