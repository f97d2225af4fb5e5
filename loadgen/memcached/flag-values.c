// SPDX-License-Identifier: MIT
/* Parses the values of kvmpress-load's flags: ranges, ratios, patterns and lists. */
#include "loadgen/memcached/flag-values.h"

#include <sys/socket.h>

#include "common/units.h"

const char *const protocol_names[] = {
	[PROTOCOL_BINARY] = "memcache_binary",
	[PROTOCOL_TEXT] = "memcache_text",
	[PROTOCOL_META] = "memcache_meta",
};

static int set_real(const struct flag *flag, const char *text, void *field, struct error *err)
{
	return parse_real(text, (double)flag->min, (double)flag->max, field, err);
}

int set_positive(const struct flag *flag, const char *text, void *field, struct error *err)
{
	if (set_real(flag, text, field, err))
		return -1;
	return *(double *)field > 0 ? 0 : error_usage(err, "must be above 0");
}

int set_requests(const struct flag *flag, const char *text, void *field, struct error *err)
{
	if (!streq(text, "allkeys"))
		return flag_set_count(flag, text, field, err) ?
			       error_fix(err, "give a count, or allkeys") :
			       0;
	*(uint64_t *)field = REQUESTS_ALLKEYS;
	return 0;
}

int set_family(const struct flag *flag, const char *text, void *field, struct error *err)
{
	*(int *)field = flag->letter == '4' ? AF_INET : AF_INET6;
	return 0;
}

int set_protocol(const struct flag *flag, const char *text, void *field, struct error *err)
{
	for (size_t i = 0; i < ARRAY_SIZE(protocol_names); i++) {
		if (streq(text, protocol_names[i])) {
			*(enum protocol_id *)field = i;
			return 0;
		}
	}
	return error_usage(
		err,
		"\"%s\" is not supported (try memcache_binary, memcache_text or memcache_meta)",
		text);
}

int set_engine(const struct flag *flag, const char *text, void *field, struct error *err)
{
	enum engine_id *engine = field;

	if (streq(text, "io_uring"))
		*engine = ENGINE_IO_URING;
	else if (streq(text, "libevent"))
		*engine = ENGINE_LIBEVENT;
	else if (streq(text, "libmemcached"))
		*engine = ENGINE_LIBMEMCACHED;
	else
		return error_usage(
			err, "\"%s\" is no engine (try io_uring, libevent or libmemcached)", text);
	return 0;
}

/* Two counts with @separator between them. The flag's bounds hold for both, or for the first. */
static int parse_pair(const struct flag *flag, const char *text, char separator, uint64_t *first,
		      uint64_t *second, struct error *err)
{
	auto_free char *left = xstrdup(text);
	char *right = strchr(left, separator);

	if (!right)
		return error_usage(err, "\"%s\" is not of the form %s", text, flag->argument);
	*right++ = '\0';
	if (parse_count(left, flag->min, flag->max, first, err))
		return -1;
	return parse_count(right, 0, flag->max, second, err);
}

int set_ratio(const struct flag *flag, const char *text, void *field, struct error *err)
{
	struct ratio *ratio = field;

	if (parse_pair(flag, text, ':', &ratio->sets, &ratio->gets, err))
		return -1;
	return ratio->sets || ratio->gets ? 0 : error_usage(err, "0:0 would send nothing");
}

int set_key_patterns(const struct flag *flag, const char *text, void *field, struct error *err)
{
	static const char known[] = "RSPGZH";

	if (strlen(text) != 3 || text[1] != ':' || !strchr(known, text[0]) ||
	    !strchr(known, text[2]))
		return error_usage(err, "\"%s\" is not two of R, S, P, G, Z and H, as in R:R",
				   text);
	if ((text[0] == 'P') != (text[2] == 'P'))
		return error_usage(err, "P must be on both sides: P:P");
	*(struct key_patterns *)field = (struct key_patterns){ text[0], text[2] };
	return 0;
}

int set_size_pattern(const struct flag *flag, const char *text, void *field, struct error *err)
{
	if (!streq(text, "R") && !streq(text, "S"))
		return error_usage(err, "\"%s\" is neither R nor S", text);
	*(char *)field = text[0];
	return 0;
}

int set_range(const struct flag *flag, const char *text, void *field, struct error *err)
{
	struct range *range = field;

	if (parse_pair(flag, text, '-', &range->min, &range->max, err))
		return -1;
	return range->min <= range->max ? 0 : error_usage(err, "%s ends before it starts", text);
}

/* Has @add parse each item between commas into the list @field, whose length is *@count. */
static int parse_list(const struct flag *flag, const char *text, void *field, size_t *count,
		      size_t most, flag_setter add, struct error *err)
{
	auto_free char *copy = xstrdup(text);
	char *rest = copy;

	for (*count = 0; rest; ++*count) {
		if (*count == most)
			return error_usage(err, "takes at most %zu items", most);
		if (add(flag, strsep(&rest, ","), field, err))
			return -1;
	}
	return 0;
}

static int add_range(const struct flag *flag, const char *text, void *field, struct error *err)
{
	struct range_list *list = field;

	return set_range(flag, text, &list->items[list->count], err);
}

int set_range_list(const struct flag *flag, const char *text, void *field, struct error *err)
{
	struct range_list *list = field;

	return parse_list(flag, text, list, &list->count, MAX_LIST_LENGTH, add_range, err);
}

static int add_size(const struct flag *flag, const char *text, void *field, struct error *err)
{
	struct size_list *list = field;

	return parse_pair(flag, text, ':', &list->items[list->count].size,
			  &list->items[list->count].weight, err);
}

int set_size_list(const struct flag *flag, const char *text, void *field, struct error *err)
{
	struct size_list *list = field;
	size_t kept = 0;

	if (parse_list(flag, text, list, &list->count, MAX_LIST_LENGTH, add_size, err))
		return -1;
	for (size_t i = 0; i < list->count; i++)
		if (list->items[i].weight)
			list->items[kept++] = list->items[i];
	list->count = kept;
	return kept ? 0 : error_usage(err, "every weight is 0");
}

static int add_percentile(const struct flag *flag, const char *text, void *field, struct error *err)
{
	struct percentiles *list = field;

	return set_real(flag, text, &list->items[list->count], err);
}

int set_percentiles(const struct flag *flag, const char *text, void *field, struct error *err)
{
	struct percentiles *list = field;

	return parse_list(flag, text, list, &list->count, MAX_PERCENTILES, add_percentile, err);
}
