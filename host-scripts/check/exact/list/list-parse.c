// SPDX-License-Identifier: MIT
/* Reads a list of steps, also as it comes out of a mail or of kvmpress's own output. */
#include <ctype.h>
#include <inttypes.h>

#include "check/exact/list/list-text.h"
#include "check/exact/step/steps-table.h"

#define HIGHEST_BASE 7
#define HIGHEST_OFFSET 65535
#define MOST_SKEW 511
#define LARGEST_FOLIO (2 * MIB)

struct parser {
	struct step_list *list;
	char names[MAX_SLOTS + 1]; /* of the memslots so far */
};

static int parse_guest(struct guest_plan *guest, char *const *words, struct error *err)
{
	for (; *words; words++) {
		const char *log = skip_prefix(*words, "log=");
		enum log_kind kind = LOG_BITMAP;

		while (log && log_names[kind] && !streq(log, log_names[kind]))
			kind++;
		if (log && log_names[kind])
			guest->log = kind;
		else if (streq(*words, "nested"))
			guest->nests = true;
		else if (streq(*words, "aliases"))
			guest->aliases = true;
		else if (streq(*words, "pedantic"))
			guest->pedantic = true;
		else
			return error_usage(
				err,
				"a guest cannot be \"%.40s\" (try log=bitmap, log=manual, log=ring, nested, aliases or pedantic)",
				*words);
	}
	return 0;
}

/* "1g-12" is twelve pages below 1G, however large a page is. */
static int parse_address(const char *text, struct slot *slot, struct error *err)
{
	char *end;
	long base = strtol(text, &end, 10), apart = 0;
	bool sound = isdigit(*text) && *end++ == 'g';

	if (sound && (*end == '+' || *end == '-') && isdigit(end[1]))
		apart = strtol(end, &end, 10);
	if (!sound || *end || base < 1 || base > HIGHEST_BASE)
		return error_usage(
			err, "\"%.40s\" is no address (try 1G to 7G, or 1G-12 for 12 pages less)",
			text);
	if (apart < -MOST_BELOW || apart > MOST_ABOVE - (long)slot->pages)
		return error_usage(err,
				   "a memslot must lie between %d pages below %ldG and %d above it",
				   MOST_BELOW, base, MOST_ABOVE);
	slot->address = base * GIB + apart * getpagesize();
	return 0;
}

static int parse_attribute(const char *word, struct slot *slot, struct error *err)
{
	uint64_t number = 0;
	const char *value;
	int result = 0;

	if ((value = skip_prefix(word, "guest="))) {
		result = parse_address(value, slot, err);
	} else if ((value = skip_prefix(word, "host="))) {
		result = parse_count(value, 0, HIGHEST_OFFSET, &number, err);
		slot->offset = number * getpagesize();
	} else if ((value = skip_prefix(word, "skew="))) {
		result = parse_count(value, 0, MOST_SKEW, &number, err);
		slot->skew = number;
	} else if (streq(word, "logged") || streq(word, "huge")) {
		*(*word == 'l' ? &slot->logged : &slot->huge) = true;
	} else {
		return error_usage(
			err,
			"a memslot cannot be \"%.40s\" (try guest=, host=, skew=, logged or huge)",
			word);
	}
	return result ? error_wrap(err, "%.*s", (int)strcspn(word, "="), word) : 0;
}

static int parse_backing(const char *word, struct slot *slot, struct error *err)
{
	auto_text struct text all = {};

	slot->backing = backing_by_name(word);
	if (streq(backings[slot->backing].name, word))
		return 0;
	for (size_t i = 0; i < BACKINGS; i++)
		text_addf(&all, "%s%s", i ? ", " : "", backings[i].name);
	return error_usage(err, "there is no memory \"%.40s\" (try %s)", word, all.data);
}

static bool overlap(uint64_t a, size_t a_pages, uint64_t b, size_t b_pages)
{
	return a < b + b_pages * getpagesize() && b < a + a_pages * getpagesize();
}

static const char *find_clash(const struct guest_plan *guest, const struct slot *slot)
{
	uint64_t page = getpagesize();

	if (slot->skew && slot->backing != BACKING_MEMFD && slot->backing != BACKING_FILE)
		return "only a memfd or a file can have a skew";
	if (slot->logged && slot->backing == BACKING_GUEST_MEMFD)
		return "KVM keeps no dirty log for a guest_memfd";
	if (backings[slot->backing].vma_size && (guest->slots->pages || slot->offset))
		return "such a memslot must be the only one, at host=0";
	for_each_slot(other, guest) {
		if (backings[other->backing].vma_size)
			return "a memslot of wide-hugetlb must be the only one";
		if (slot->offset < other->offset + other->pages * page)
			return "each memslot must come after the last in the host; raise host=";
		if (overlap(slot->address, slot->pages, other->address, other->pages))
			return "it overlaps an earlier memslot in the guest; change guest=";
		if (other->backing == slot->backing &&
		    slot->offset + slot->skew * page <
			    other->offset + (other->skew + other->pages) * page)
			return "it overlaps an earlier memslot in their file; raise host=";
	}
	return NULL;
}

/* Unless it says otherwise, it has the next gigabyte, and follows the last in the host. */
static int parse_slot(struct parser *parser, char *const *words, struct error *err)
{
	struct guest_plan *guest = &parser->list->guest;
	size_t count = strlen(parser->names);
	struct slot slot = { (count % HIGHEST_BASE + 1) * GIB };
	const char *clash;
	uint64_t pages;

	if (!words[0] || !words[1] || !words[2] || !islower(words[0][0]) || words[0][1])
		return error_usage(
			err,
			"a memslot needs a letter, a kind of memory and its pages, as in: memslot a anon 16");
	if (strchr(parser->names, *words[0]))
		return error_usage(err, "there is a memslot %s already", words[0]);
	if (parse_backing(words[1], &slot, err) ||
	    parse_count(words[2], 1, MOST_ABOVE, &pages, err))
		return -1;
	slot.pages = pages;
	for_each_slot(other, guest)
		slot.offset = other->offset + other->pages * getpagesize();
	for (char *const *word = words + 3; *word; word++)
		if (parse_attribute(*word, &slot, err))
			return -1;
	if ((clash = find_clash(guest, &slot)))
		return error_usage(err, "%s", clash);
	if (guest_plan_pages(guest) + pages > MAX_LIST_PAGES || !guest_plan_add(guest, slot))
		return error_usage(err, "a guest has at most %d memslots and %d pages", MAX_SLOTS,
				   MAX_LIST_PAGES);
	parser->names[count] = *words[0];
	return 0;
}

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

	for (char *rest, *word = strtok_r(strip_line(line), " \t\r", &rest); word;
	     word = strtok_r(NULL, " \t\r", &rest))
		strv_add(&words, word);
	if (!words.count)
		return 0;
	is_guest = streq(words.items[0], "guest");
	if (!is_guest && !streq(words.items[0], "memslot"))
		return parse_step(parser, words.items, err);
	if (parser->list->steps.count)
		return error_usage(err, "the guest and its memslots must come before the steps");
	return is_guest ? parse_guest(&parser->list->guest, words.items + 1, err) :
			  parse_slot(parser, words.items + 1, err);
}

int step_list_parse(struct step_list *list, const char *text, struct error *err)
{
	struct parser parser = { list };
	size_t number = 0;

	*list = (struct step_list){};
	for_each_line(line, text) {
		auto_free char *copy = xasprintf("%.*s", (int)strcspn(line, "\n"), line);

		number++;
		if (parse_line(&parser, copy, err))
			return error_wrap(err, "line %zu", number);
	}
	return list->steps.count ? 0 : error_usage(err, "it has no steps");
}
