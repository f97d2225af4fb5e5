// SPDX-License-Identifier: MIT
/* Reads a guest's options and memslots, and refuses those that KVM or mmap() would. */
#include "check/exact/list/guest-parse.h"

#include <ctype.h>

#define HIGHEST_BASE 7
#define HIGHEST_OFFSET 65535
#define MOST_SKEW 511

int guest_parse_options(struct guest_plan *guest, char *const *words, struct error *err)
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
int guest_parse_slot(struct guest_plan *guest, char *names, char *const *words, struct error *err)
{
	size_t count = strlen(names);
	struct slot slot = { (count % HIGHEST_BASE + 1) * GIB };
	const char *clash;
	uint64_t pages;

	if (!words[0] || !words[1] || !words[2] || !islower(words[0][0]) || words[0][1])
		return error_usage(
			err,
			"a memslot needs a letter, a kind of memory and its pages, as in: memslot a anon 16");
	if (strchr(names, *words[0]))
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
	names[count] = *words[0];
	return 0;
}
