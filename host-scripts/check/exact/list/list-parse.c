// SPDX-License-Identifier: MIT
/* Reads a list of steps, also as it comes out of a mail or of kvmpress's own output. */
#include <ctype.h>
#include <inttypes.h>

#include "check/exact/list/guest-parse.h"
#include "check/exact/list/list-text.h"
#include "check/exact/step/steps-table.h"

#define LARGEST_FOLIO (2 * MIB)

struct parser {
	struct step_list *list;
	char names[MAX_SLOTS + 1]; /* of the memslots so far */
};

static int parse_kind(struct step *step, const char *word, struct error *err)
{
	auto_text struct text all = {};

	for_each_entry(kind, step_kinds) {
		if (streq(kind->name, word)) {
			step->kind = kind;
			return 0;
		}
		text_addf(&all, "%s%s", all.length ? ", " : "", kind->name);
	}
	error_usage(err, "there is no step \"%.40s\"", word);
	return error_fix(err, "put # before a line that is none; the steps are %s", all.data);
}

static int parse_form(struct step *step, char *const **words, struct error *err)
{
	const struct form *form;
	auto_text struct text all = {};

	for (size_t i = 0; (form = step_form(step->kind, i)); i++) {
		if (**words && streq(form->word, **words)) {
			step->form = form;
			++*words;
			return 0;
		}
		if (*form->word)
			text_addf(&all, "%s%s", all.length ? ", " : "", form->word);
		else
			step->form = form;
	}
	if (step->form)
		return 0;
	return error_usage(err, "\"%s\" must be followed by one of %s", step->kind->name, all.data);
}

static int parse_number(struct step *step, const char *word, struct error *err)
{
	if (step->kind->number == A_COUNT)
		return word && *word == '+' ?
			       parse_count(word + 1, 1, MAX_LIST_PAGES, &step->number, err) :
			       error_usage(err, "\"%s\" needs a number, as in +16",
					   step->kind->name);
	if (word && !parse_size(word, &step->number, err) && powerof2(step->number) &&
	    step->number >= 8 * KIB && step->number <= LARGEST_FOLIO)
		return 0;
	return error_usage(err, "\"%s\" needs a size that is a power of two, from 8K to 2M",
			   step->kind->name);
}

int step_parse_head(struct step *step, char *const **words, struct error *err)
{
	*step = (struct step){ .busy = -1 };
	if (parse_kind(step, *(*words)++, err) || parse_form(step, words, err))
		return -1;
	if (step->kind->number && parse_number(step, **words, err))
		return -1;
	*words += !!step->kind->number;
	return 0;
}

struct step step_named(const char *head)
{
	auto_strv struct strv words = {};
	struct error mistake;
	char *const *rest;
	struct step step;

	strv_split(&words, head, &mistake);
	rest = words.items;
	if (!rest || step_parse_head(&step, &rest, &mistake) || *rest)
		abort();
	return step;
}

/* "0-3,7". A blank may follow a comma, so that the rest is a word of its own. */
static int parse_ranges(const char *text, const struct slot *slot, bool *pages, struct error *err)
{
	for (char *end = (char *)text; *end;) {
		bool sound = isdigit(*end);
		uint64_t first = strtoull(end, &end, 10), last = first;

		if (*end == '-' && isdigit(end[1]))
			last = strtoull(end + 1, &end, 10);
		if (!sound || first > last || (*end && *end++ != ','))
			return error_usage(err, "\"%.40s\" is no list of pages (try 0-3,7)", text);
		if (last >= slot->pages)
			return error_usage(
				err, "that memslot has the pages 0 to %zu, and no page %" PRIu64,
				slot->pages - 1, last);
		memset(pages + slot->first + first, true, last - first + 1);
	}
	return 0;
}

/* "all", "a" or "a:0-3,7". *@slot is that of the word before, if that asks for more. */
static int parse_pages(const struct parser *parser, const char *word, const struct slot **slot,
		       bool *pages, struct error *err)
{
	const struct guest_plan *guest = &parser->list->guest;
	const char *name = *word ? strchr(parser->names, *word) : NULL, *ranges = word;
	const struct slot *own = *slot;

	*slot = NULL;
	if (streq(word, "all")) {
		memset(pages, true, guest_plan_pages(guest));
		return 0;
	}
	if (!own || !isdigit(*word)) {
		if (!name || (word[1] && word[1] != ':')) {
			error_usage(err, "\"%.40s\" is neither a form of this step nor a memslot",
				    word);
			return error_fix(err, "pages are written as all, a or a:0-3,7");
		}
		own = &guest->slots[name - parser->names];
		ranges = word + 1 + !!word[1];
		if (!word[1])
			memset(pages + own->first, true, own->pages);
	}
	*slot = strchr(":,", word[strlen(word) - 1]) ? own : NULL;
	return parse_ranges(ranges, own, pages, err);
}

static int parse_busy(const struct parser *parser, const char *word, struct step *step,
		      struct error *err)
{
	size_t count = guest_plan_pages(&parser->list->guest);
	auto_free bool *pages = xcalloc(count, sizeof(*pages));
	const struct slot *slot = NULL;
	const bool *first;

	if (!step->form->may_be_busy)
		return error_usage(err, "no vCPU can stay busy through this step");
	if (parse_pages(parser, word, &slot, pages, err))
		return -1;
	first = memchr(pages, true, count);
	if (!first || first != memrchr(pages, true, count))
		return error_usage(err, "busy= takes one page, as in busy=a:3");
	step->busy = first - pages;
	return 0;
}

static int parse_step(struct parser *parser, char *const *words, struct error *err)
{
	struct step_list *list = parser->list;
	size_t count = guest_plan_pages(&list->guest);
	auto_free bool *pages = xcalloc(count + 1, sizeof(*pages));
	const struct slot *slot = NULL;
	struct step step;

	if (step_parse_head(&step, &words, err))
		return -1;
	if (!count)
		return error_usage(
			err, "a line such as \"memslot a anon 16\" must come before the steps");
	for (; *words; words++)
		if (skip_prefix(*words, "busy=") ?
			    parse_busy(parser, *words + strlen("busy="), &step, err) :
			    parse_pages(parser, *words, &slot, pages, err))
			return -1;
	if (slot)
		return error_usage(err, "the line ends within a list of pages; was it wrapped?");
	if (step.kind->no_pages == !!memchr(pages, true, count))
		return error_usage(err, "\"%s\" %s", step.kind->name,
				   step.kind->no_pages ? "takes no pages" :
							 "needs pages, such as all, a or a:0-3,7");
	if (list->steps.count == MAX_STEPS)
		return error_usage(err, "a list has at most %d steps", MAX_STEPS);
	step.pages = pages;
	step_list_add(list, step);
	return 0;
}

/* A reply quotes it with ">", and kvmpress prints it after "# CHECK:". */
static char *strip_line(char *line)
{
	line += strspn(line, "> \t");
	if (skip_prefix(line, "# ") && strstr(line, ": | "))
		line = strstr(line, ": | ") + strlen(": | ");
	line[strcspn(line, "#")] = '\0';
	return to_lower_case(line);
}

static int parse_line(struct parser *parser, char *line, struct error *err)
{
	auto_strv struct strv words = {};
	bool is_guest;

	for (char *rest, *word = strtok_r(strip_line(line), " \t", &rest); word;
	     word = strtok_r(NULL, " \t", &rest))
		strv_add(&words, word);
	if (!words.count)
		return 0;
	is_guest = streq(words.items[0], "guest");
	if (!is_guest && !streq(words.items[0], "memslot"))
		return parse_step(parser, words.items, err);
	if (parser->list->steps.count)
		return error_usage(err, "the guest and its memslots must come before the steps");
	return is_guest ?
		       guest_parse_options(&parser->list->guest, words.items + 1, err) :
		       guest_parse_slot(&parser->list->guest, parser->names, words.items + 1, err);
}

int step_list_parse(struct step_list *list, const char *text, struct error *err)
{
	struct parser parser = { list };
	size_t number = 0;

	*list = (struct step_list){};
	for (const char *line = text; *line;) {
		size_t length = strcspn(line, "\r\n");
		auto_free char *copy = xasprintf("%.*s", (int)length, line);

		line += length + (skip_prefix(line + length, "\r\n") ? 2 : !!line[length]);
		number++;
		if (parse_line(&parser, copy, err))
			return error_wrap(err, "line %zu", number);
	}
	return list->steps.count ? 0 : error_usage(err, "it has no steps");
}
