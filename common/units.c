// SPDX-License-Identifier: MIT
/* Parses and formats counts, sizes and times. */
#include "common/units.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#define DIGITS "0123456789"

int parse_count(const char *text, uint64_t min, uint64_t max, uint64_t *count, struct error *err)
{
	if (!text[0] || text[strspn(text, DIGITS)])
		return error_usage(err, "\"%s\" is not a whole number", text);
	errno = 0;
	*count = strtoull(text, NULL, 10);
	if (errno || *count < min || *count > max)
		return error_usage(err, "%s is out of range (%" PRIu64 " to %" PRIu64 ")", text,
				   min, max);
	return 0;
}

/* Plain decimals only: strtod() alone would take "nan", "0x10" and "1e3". Returns the rest. */
static const char *scan_decimal(const char *text, double *value)
{
	size_t length = strspn(text, DIGITS ".");
	char *end;

	*value = strtod(text, &end);
	if (!length || end != text + length)
		return NULL;
	return end + strspn(end, " \t");
}

int parse_real(const char *text, double min, double max, double *real, struct error *err)
{
	const char *rest = scan_decimal(text, real);

	if (!rest || *rest)
		return error_usage(err, "\"%s\" is not a number (try 2 or 1.5)", text);
	if (*real < min || *real > max)
		return error_usage(err, "%s is out of range (%g to %g)", text, min, max);
	return 0;
}

static uint64_t size_unit(const char *name)
{
	static const char prefixes[] = "kmgt";
	const char *prefix = *name ? strchr(prefixes, tolower((unsigned char)*name)) : NULL;

	if (!prefix)
		return strcasecmp(name, "b") ? 0 : 1;
	if (name[1] && strcasecmp(name + 1, "b") != 0 && strcasecmp(name + 1, "ib") != 0)
		return 0;
	return KIB << 10 * (prefix - prefixes);
}

int parse_size(const char *text, uint64_t *bytes, struct error *err)
{
	double value;
	const char *rest = scan_decimal(text, &value);

	if (rest && !*rest)
		return error_usage(err, "\"%s\" needs a unit (try %sM or %sG)", text, text, text);
	if (!rest || !size_unit(rest))
		return error_usage(err, "\"%s\" is not a size (try 256M or 270G)", text);
	value *= (double)size_unit(rest);
	if (value < 1 || value > 0x1p50)
		return error_usage(err, "%s is out of range (1B to 1024T)", text);
	*bytes = (uint64_t)value;
	return 0;
}

static bool scan_time(const char *text, double *seconds)
{
	static const struct {
		const char *name;
		double seconds;
	} units[] = { { "", 1 },   { "ms", 0.001 }, { "s", 1 },
		      { "m", 60 }, { "min", 60 },   { "h", 3600 } };
	const char *rest = scan_decimal(text, seconds);

	for (size_t i = 0; rest && i < ARRAY_SIZE(units); i++) {
		if (!strcasecmp(rest, units[i].name)) {
			*seconds *= units[i].seconds;
			return true;
		}
	}
	return false;
}

int parse_seconds(const char *text, uint64_t *seconds, struct error *err)
{
	double value;

	if (!scan_time(text, &value))
		return error_usage(err, "\"%s\" is not a time (try 90s or 5m)", text);
	if (value < 1 || value > 1000 * 3600)
		return error_usage(err, "%s is out of range (1s to 1000h)", text);
	*seconds = (uint64_t)ceil(value);
	return 0;
}

int parse_milliseconds(const char *text, uint64_t *ms, struct error *err)
{
	double value;

	if (!scan_time(text, &value))
		return error_usage(err, "\"%s\" is not a time (try 100ms, 2s or 0)", text);
	if ((value > 0 && value < 0.001) || value > 24 * 3600)
		return error_usage(err, "%s is out of range (0, or 1ms to 24h)", text);
	*ms = (uint64_t)round(value * 1000);
	return 0;
}

struct formatted format_size(uint64_t bytes)
{
	static const char units[] = "BKMGTPE";
	const char *unit = units;
	double value = (double)bytes;
	struct formatted out;

	for (; value >= 1023.95; unit++)
		value /= 1024;
	value = round(value * 10) / 10;
	snprintf(out.s, sizeof(out.s), "%.*f%c", value != floor(value), value, *unit);
	return out;
}

struct formatted format_seconds(double seconds)
{
	unsigned int whole = (unsigned int)fmin(seconds + 0.5, 1e9);
	struct formatted out;

	if (whole < 60)
		snprintf(out.s, sizeof(out.s), "%us", whole);
	else if (whole < 3600)
		snprintf(out.s, sizeof(out.s), "%um%02us", whole / 60, whole % 60);
	else
		snprintf(out.s, sizeof(out.s), "%uh%02um", whole / 3600, whole / 60 % 60);
	return out;
}
