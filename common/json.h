/* SPDX-License-Identifier: MIT */
/* Helpers that build and read JSON values on top of jansson. */
#ifndef COMMON_JSON_H
#define COMMON_JSON_H

#include <jansson.h>

#include "common/number.h"
#include "common/strv.h"

#define auto_json __attribute__((cleanup(json_decrefp)))

/* Twelve digits keep every measurement and hide the noise of binary fractions. */
#define JSON_DIGITS JSON_REAL_PRECISION(12)

/* Like json_string(), which refuses bad UTF-8; this one writes '?' for it. NULL gives NULL. */
json_t *json_text(const char *string);
static inline bool is_utf8(const char *string)
{
	auto_json json_t *json = json_string(string);

	return json;
}

json_t *json_from_strv(const struct strv *list);
/* Adds the strings in the array @array to @list. */
void json_to_strv(const json_t *array, struct strv *list);

/* Leaves the member out if @string is NULL. */
void json_set_text(json_t *object, const char *key, const char *string);
/* Sets the member to a kernel file's content, if the file can be read. */
void json_set_file(json_t *object, const char *key, const char *path);
void json_set_count(json_t *object, const char *key, uint64_t count);
void json_set_real(json_t *object, const char *key, double real);

/* A member that is missing or of another type reads as "" or false. For numbers, see below. */
const char *json_get_text(const json_t *object, const char *key);

static inline bool json_get_bool(const json_t *object, const char *key)
{
	return json_is_true(json_object_get(object, key));
}

/* Returns the member that is an object, which it adds if need be. */
json_t *json_child(json_t *object, const char *key);
/* The same for an array. */
json_t *json_list(json_t *object, const char *key);
/* Copies an untrusted object, but only its first 256 numbers, booleans and short strings. */
json_t *json_flat_copy(json_t *object);

/* Follows @path, such as "host/cpu/model" or "guests/0". NULL if it leads nowhere. */
json_t *json_at(const json_t *json, const char *path);
/* The number there. It is unknown if there is none. */
struct number json_number_at(const json_t *json, const char *path);
struct number json_to_number(const json_t *json);
/* NULL if it is unknown. */
json_t *json_from_number(struct number number);

/* The string there, or "". */
const char *json_text_at(const json_t *json, const char *path);

#endif
