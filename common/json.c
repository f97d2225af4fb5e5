// SPDX-License-Identifier: MIT
/* Builds and reads JSON values on top of jansson. */
#include "common/json.h"

#include "common/file.h"

json_t *json_text(const char *string)
{
	auto_free char *ascii = NULL;
	json_t *json = json_string(string);

	if (json || !string)
		return json;
	ascii = xstrdup(string);
	for (char *at = ascii; *at; at++)
		if (*at & 0x80)
			*at = '?';
	return json_string(ascii);
}

json_t *json_from_strv(const struct strv *list)
{
	json_t *array = json_array();

	for (size_t i = 0; i < list->count; i++)
		json_array_append_new(array, json_text(list->items[i]));
	return array;
}

void json_to_strv(const json_t *array, struct strv *list)
{
	for (size_t i = 0; i < json_array_size(array); i++)
		strv_add(list, json_string_value(json_array_get(array, i)) ?: "");
}

void json_set_text(json_t *object, const char *key, const char *string)
{
	if (string)
		json_object_set_new(object, key, json_text(string));
}

void json_set_file(json_t *object, const char *key, const char *path)
{
	auto_free char *text = file_read(AT_FDCWD, path);

	json_set_text(object, key, text);
}

void json_set_count(json_t *object, const char *key, uint64_t count)
{
	json_object_set_new(object, key, json_integer((json_int_t)MIN(count, INT64_MAX)));
}

void json_set_real(json_t *object, const char *key, double real)
{
	json_object_set_new(object, key, json_real(real));
}

const char *json_get_text(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key)) ?: "";
}

json_t *json_child(json_t *object, const char *key)
{
	if (!json_is_object(json_object_get(object, key)))
		json_object_set_new(object, key, json_object());
	return json_object_get(object, key);
}

json_t *json_list(json_t *object, const char *key)
{
	if (!json_is_array(json_object_get(object, key)))
		json_object_set_new(object, key, json_array());
	return json_object_get(object, key);
}

json_t *json_flat_copy(json_t *object)
{
	enum {
		MOST_MEMBERS = 256,
		LONGEST_KEY = 64,
		LONGEST_STRING = 4096
	};
	json_t *copy = json_object(), *value;
	const char *key;

	json_object_foreach(object, key, value)
		if (!json_is_object(value) && !json_is_array(value) && strlen(key) <= LONGEST_KEY &&
		    json_string_length(value) <= LONGEST_STRING &&
		    json_object_size(copy) < MOST_MEMBERS)
			json_object_set(copy, key, value);
	return copy;
}

json_t *json_at(const json_t *json, const char *path)
{
	auto_free char *copy = xstrdup(path);
	json_t *found = (json_t *)json;

	for (char *rest = copy, *key; (key = strsep(&rest, "/"));)
		found = json_is_array(found) ? json_array_get(found, strtoul(key, NULL, 10)) :
					       json_object_get(found, key);
	return found;
}

const char *json_text_at(const json_t *json, const char *path)
{
	return json_string_value(json_at(json, path)) ?: "";
}

struct number json_to_number(const json_t *json)
{
	return (struct number){ json_number_value(json), json_is_number(json),
				json_is_integer(json) };
}

struct number json_number_at(const json_t *json, const char *path)
{
	return json_to_number(json_at(json, path));
}

json_t *json_from_number(struct number number)
{
	if (number.whole && number.value > -0x1p63 && number.value < 0x1p63)
		return json_integer((json_int_t)number.value);
	return number.known ? json_real(number.value) : NULL;
}
