// SPDX-License-Identifier: MIT
/* Converts structures to and from JSON, by a list of their fields. */
#include "common/schema.h"

#define for_each_field(it, schema) \
	for (const struct field *(it) = (schema)->fields; (it)->name; (it)++)

/* A schema is nested as deeply as its structures are, whatever the JSON holds. */
/* NOLINTBEGIN(misc-no-recursion) */

const struct schema named_text_schema =
	SCHEMA(struct named_text, FIELD_NAMED("", struct named_text, text, REQUIRED));

static json_t *write_items(const struct field *field, const struct list *list)
{
	json_t *json = field->type == FIELD_MAP ? json_object() : json_array();

	list_for_each(item, list) {
		json_t *value = schema_write(field->schema, item);
		auto_json json_t *name =
			field->type == FIELD_MAP ? json_text(*(char **)item) : NULL;

		if (field->type == FIELD_MAP)
			json_object_set_new(json, json_string_value(name), value);
		else
			json_array_append_new(json, value ?: json_null());
	}
	return json;
}

static json_t *unless_empty(json_t *object, bool always)
{
	if (json_is_object(object) && !json_object_size(object) && !always)
		json_decrefp(&object);
	return object;
}

/* NULL if the field is left out. */
static json_t *write_field(const struct field *field, const void *at)
{
	const struct choice *choice = field->choices;
	bool always = field->flags;

	switch (field->type) {
	case FIELD_TEXT:
		return json_text(*(char *const *)at ?: always ? "" : NULL);
	case FIELD_BOOL:
		return *(const bool *)at || always ? json_boolean(*(const bool *)at) : NULL;
	case FIELD_COUNT:
		return json_integer((json_int_t)MIN(*(const uint64_t *)at, INT64_MAX));
	case FIELD_NUMBER:
		return json_from_number(*(const struct number *)at);
	case FIELD_STRV:
		return ((const struct strv *)at)->count || always ? json_from_strv(at) : NULL;
	case FIELD_CHOICE:
		while (choice->name && choice->value != *(const int *)at)
			choice++;
		return json_text(choice->name);
	case FIELD_STRUCT:
		return unless_empty(schema_write(field->schema, at), always);
	case FIELD_LIST:
	case FIELD_MAP:
		return ((const struct list *)at)->count || always ? write_items(field, at) : NULL;
	default:
		return json_incref(*(json_t *const *)at);
	}
}

json_t *schema_write(const struct schema *schema, const void *object)
{
	json_t *json = *schema->fields->name ? json_object() : NULL;

	for_each_field(field, schema) {
		json_t *value = write_field(field, (const char *)object + field->offset);

		if (!json)
			return value;
		if (field->type == FIELD_REST)
			json_object_update_missing_new(json, value);
		else
			json_object_set_new(json, field->name,
					    value		 ?:
						    field->flags ? json_null() :
								   NULL);
	}
	return json;
}

static int read_items(const struct field *field, void *list, json_t *json, struct error *err)
{
	const char *name;
	json_t *value;
	size_t i;

	json_array_foreach(json, i, value)
		if (schema_read(field->schema, list_grow(list, field->schema->size), value, err))
			return error_wrap(err, "item %zu", i);
	json_object_foreach(json, name, value) {
		char **item = list_grow(list, field->schema->size);

		*item = xstrdup(name);
		if (schema_read(field->schema, item, value, err))
			return error_wrap(err, "%.60s", name);
	}
	return 0;
}

static int expect(bool met, const char *what, struct error *err)
{
	return met ? 0 : error_usage(err, "it is not %s", what);
}

static bool all_strings(const json_t *array)
{
	for (size_t i = 0; i < json_array_size(array); i++)
		if (!json_is_string(json_array_get(array, i)))
			return false;
	return true;
}

static int read_field(const struct field *field, void *at, json_t *json, struct error *err)
{
	const struct choice *choice = field->choices;
	const char *text = json_string_value(json);

	switch (field->type) {
	case FIELD_TEXT:
		/* An item of a map has its name already. */
		replace_string(at, text);
		return expect(text, "a string", err);
	case FIELD_BOOL:
		*(bool *)at = json_is_true(json);
		return expect(json_is_boolean(json), "true or false", err);
	case FIELD_COUNT:
		*(uint64_t *)at = json_integer_value(json);
		return expect(json_is_integer(json) && json_integer_value(json) >= 0, "a count",
			      err);
	case FIELD_NUMBER:
		*(struct number *)at = json_to_number(json);
		return expect(json_is_number(json), "a number", err);
	case FIELD_STRV:
		json_to_strv(json, at);
		return expect(json_is_array(json), "a list", err) ?:
			       expect(all_strings(json), "a list of strings", err);
	case FIELD_CHOICE:
		while (choice->name && !streq(choice->name, text ?: ""))
			choice++;
		*(int *)at = choice->name ? choice->value : -1;
		return expect(choice->name, "a word that this kvmpress knows", err);
	case FIELD_STRUCT:
		return schema_read(field->schema, at, json, err);
	case FIELD_LIST:
		return expect(json_is_array(json), "a list", err) ?:
								    read_items(field, at, json, err);
	case FIELD_MAP:
		return expect(json_is_object(json), "an object", err) ?:
			       read_items(field, at, json, err);
	default:
		*(json_t **)at = json_incref(json);
		return 0;
	}
}

static json_t *members_not_named(const struct schema *schema, const json_t *json)
{
	json_t *rest = json_copy((json_t *)json);

	for_each_field(field, schema)
		if (field->type != FIELD_REST)
			json_object_del(rest, field->name);
	return rest;
}

/* @json is NULL or null if the field is missing. */
static int read_member(const struct field *field, void *at, json_t *json, struct error *err)
{
	auto_json json_t *empty = NULL;

	if (!json || json_is_null(json)) {
		if ((field->flags & REQUIRED) || field->type == FIELD_COUNT)
			return error_usage(err, "%s is missing", *field->name ? field->name : "it");
		if (field->type == FIELD_CHOICE)
			*(int *)at = -1;
		if (field->type != FIELD_STRUCT)
			return 0;
		/* Each field of a missing structure is missing. */
		json = empty = *field->schema->fields->name ? json_object() : NULL;
	}
	if (!read_field(field, at, json, err))
		return 0;
	return *field->name ? error_wrap(err, "%s", field->name) : -1;
}

int schema_read(const struct schema *schema, void *object, const json_t *json, struct error *err)
{
	if (!*schema->fields->name)
		return read_member(schema->fields, (char *)object + schema->fields->offset,
				   (json_t *)json, err);
	if (expect(json_is_object(json), "an object", err))
		return -1;
	for_each_field(field, schema) {
		void *at = (char *)object + field->offset;

		if (field->type == FIELD_REST)
			*(json_t **)at = members_not_named(schema, json);
		else if (read_member(field, at, json_object_get(json, field->name), err))
			return -1;
	}
	return 0;
}

void schema_own(const struct schema *schema, void *object)
{
	for_each_field(field, schema) {
		void *at = (char *)object + field->offset;
		struct strv own = {};

		if (field->type == FIELD_TEXT && *(char **)at)
			*(char **)at = xstrdup(*(char **)at);
		if (field->type == FIELD_STRV) {
			strv_concat(&own, at);
			*(struct strv *)at = own;
		}
	}
}

static void free_items(const struct field *field, struct list *list)
{
	list_for_each(item, list) {
		schema_free(field->schema, item);
		if (field->type == FIELD_MAP)
			free(*(char **)item);
	}
	list_free(list);
}

void schema_free(const struct schema *schema, void *object)
{
	for_each_field(field, schema) {
		void *at = (char *)object + field->offset;

		if (field->type == FIELD_TEXT)
			replace_string(at, NULL);
		else if (field->type == FIELD_STRV)
			strv_free(at);
		else if (field->type == FIELD_JSON || field->type == FIELD_REST)
			json_decrefp(at);
		else if (field->type == FIELD_STRUCT)
			schema_free(field->schema, at);
		else if (field->type == FIELD_LIST || field->type == FIELD_MAP)
			free_items(field, at);
	}
}

/* NOLINTEND(misc-no-recursion) */
