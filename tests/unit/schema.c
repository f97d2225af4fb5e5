// SPDX-License-Identifier: MIT
/* Tests typed lists, and the conversion of structures to and from JSON. ASan watches for leaks. */
#include "common/evidence.h"
#include "unit.h"

struct item {
	char *name;
	uint64_t count;
};

struct details {
	char *note;
	int colour;
};

struct sample {
	uint64_t count;
	char *text;
	bool on;
	struct number number;
	struct strv words;
	json_t *free_form, *rest;
	struct details details;
	LIST_OF(struct item) list, map;
	LIST_OF(struct number) series;
	text_map texts;
};

#define OWN(...) FIELD(struct sample, __VA_ARGS__)

static const struct choice colours[] = { { "red", 0 }, { "blue", 7 }, {} };
static const struct schema item_schema =
	SCHEMA(struct item, FIELD(struct item, name), FIELD(struct item, count));
static const struct schema number_schema = SCHEMA(struct number, { "", FIELD_NUMBER });
static const struct schema details_schema =
	SCHEMA(struct details, FIELD(struct details, note),
	       { "colour", FIELD_CHOICE, offsetof(struct details, colour), .choices = colours });
static const struct schema sample_schema =
	SCHEMA(struct sample, OWN(count), OWN(text), OWN(on), OWN(number), OWN(words),
	       OWN(free_form), FIELD_OF(FIELD_STRUCT, details_schema, struct sample, details),
	       FIELD_OF(FIELD_LIST, item_schema, struct sample, list),
	       FIELD_OF(FIELD_MAP, item_schema, struct sample, map),
	       FIELD_OF(FIELD_LIST, number_schema, struct sample, series),
	       FIELD_OF(FIELD_MAP, named_text_schema, struct sample, texts),
	       { "rest", FIELD_REST, offsetof(struct sample, rest) });

static struct error err;

/* @text has ' for ". */
static json_t *load(const char *text)
{
	auto_free char *copy = xstrdup(text);
	json_t *json;

	for (char *at = copy; (at = strchr(at, '\''));)
		*at = '"';
	json = json_loads(copy, 0, NULL);
	assert_non_null(json);
	return json;
}

static int read_text(const struct schema *schema, void *object, const char *text)
{
	auto_json json_t *json = load(text);

	return schema_read(schema, object, json, &err);
}

/* Frees @object. */
static void assert_written(const struct schema *schema, void *object, const char *text)
{
	auto_json json_t *written = schema_write(schema, object);
	auto_json json_t *wanted = load(text);

	schema_free(schema, object);
	if (!json_equal(written, wanted))
		fail_msg("%s is not %s", json_dumps(written, 0), text);
}

static void assert_round_trip(const char *text)
{
	struct sample sample = {};

	assert_int_equal(read_text(&sample_schema, &sample, text), 0);
	assert_written(&sample_schema, &sample, text);
}

static void assert_refused(const struct schema *schema, const char *text, const char *message)
{
	auto_free void *object = xcalloc(1, schema->size);

	assert_int_equal(read_text(schema, object, text), -1);
	schema_free(schema, object);
	assert_int_equal(err.status, STATUS_USAGE);
	assert_string_equal(err.text, message);
}

static void every_type_survives_a_round_trip(void **state)
{
	assert_round_trip("{'count':9007199254740993,'text':'t','on':true,'number':1.5,"
			  "'words':['a',''],'free_form':[{'x':1}],'details':{'colour':'blue'},"
			  "'list':[{'name':'a','count':1},{'count':0}],'texts':{'k':'v','e':''}}");
	assert_round_trip("{'count':0,'number':-3,'details':{'note':'','colour':'red'}}");
}

static void a_missing_count_fails(void **state)
{
	assert_refused(&sample_schema, "{'text':'t'}", "count is missing");
	assert_refused(&sample_schema, "{'count':null}", "count is missing");
	assert_refused(&sample_schema, "{'count':1,'list':[{'count':1},{'name':'b'}]}",
		       "list: item 1: count is missing");
	assert_refused(&sample_schema, "{'count':1,'map':{'k':{}}}", "map: k: count is missing");
}

static void a_missing_structure_hides_no_missing_count(void **state)
{
	const struct schema outer =
		SCHEMA(struct item, { "inner", FIELD_STRUCT, .schema = &item_schema });

	assert_refused(&outer, "{}", "inner: count is missing");
}

static void what_is_missing_stays_missing(void **state)
{
	struct sample sample = {};

	assert_int_equal(read_text(&sample_schema, &sample, "{'count':1,'number':null}"), 0);
	assert_true(!sample.number.known && !sample.text);
	assert_written(&sample_schema, &sample, "{'count':1}");
}

static void an_unknown_number_keeps_its_place_in_a_list(void **state)
{
	assert_round_trip("{'count':1,'series':[0,null,2.5]}");
}

static void a_wrong_type_fails(void **state)
{
	static const char *const cases[][2] = {
		{ "[]", "it is not an object" },
		{ "{'count':-1}", "count: it is not a count" },
		{ "{'count':1.5}", "count: it is not a count" },
		{ "{'count':'1'}", "count: it is not a count" },
		{ "{'count':1,'text':1}", "text: it is not a string" },
		{ "{'count':1,'on':1}", "on: it is not true or false" },
		{ "{'count':1,'number':'1'}", "number: it is not a number" },
		{ "{'count':1,'details':[]}", "details: it is not an object" },
		{ "{'count':1,'details':{'note':'n','colour':'green'}}",
		  "details: colour: it is not a word that this kvmpress knows" },
		{ "{'count':1,'list':{}}", "list: it is not a list" },
		{ "{'count':1,'map':[]}", "map: it is not an object" },
		{ "{'count':1,'texts':{'k':1}}", "texts: k: it is not a string" },
		{ "{'count':1,'words':'a'}", "words: it is not a list" },
		{ "{'count':1,'words':['a',1]}", "words: it is not a list of strings" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		assert_refused(&sample_schema, cases[i][0], cases[i][1]);
}

static void members_that_no_field_names_are_kept(void **state)
{
	assert_round_trip("{'count':1,'newer':{'a':[1]},'rest':2}");
}

static void a_required_field_must_be_there(void **state)
{
	const struct schema named =
		SCHEMA(struct item, FIELD(struct item, name, WRITTEN | REQUIRED));

	assert_refused(&evidence_schema, "{'value':1}", "name is missing");
	assert_refused(&named, "{}", "name is missing");
}

static void an_empty_field_is_written_if_it_must_be(void **state)
{
	const struct schema all =
		SCHEMA(struct sample, OWN(text, WRITTEN), OWN(on, WRITTEN), OWN(words, WRITTEN),
		       OWN(number, WRITTEN),
		       FIELD_OF(FIELD_LIST, item_schema, struct sample, list, WRITTEN),
		       FIELD_OF(FIELD_STRUCT, details_schema, struct sample, details, REQUIRED));
	struct sample sample = { .details.colour = -1 };

	assert_written(&all, &sample,
		       "{'text':'','on':false,'words':[],'number':null,'list':[],'details':{}}");
}

static void an_item_of_a_map_may_repeat_its_name(void **state)
{
	assert_round_trip("{'count':1,'map':{'k':{'name':'k','count':2}}}");
}

static void a_name_that_is_not_utf8_loses_no_item(void **state)
{
	struct sample sample = { .details.colour = -1 };

	list_get(&sample.texts, "a\xff")->text = xstrdup("b\xff");
	assert_written(&sample_schema, &sample, "{'count':0,'texts':{'a?':'b?'}}");
}

static void a_list_keeps_its_items_in_place_and_in_order(void **state)
{
	LIST_OF(struct item) list = {};
	struct item *first = list_get(&list, "first");
	uint64_t seen = 0;

	for (uint64_t i = 1; i < 100; i++)
		list_add(&list)->count = i;
	list_for_each(item, &list)
		assert_int_equal(item->count, seen++);
	assert_int_equal(seen, 100);
	assert_ptr_equal(list_get(&list, "first"), first);
	assert_null(list_find(&list, "other"));
	free(first->name);
	list_free(&list);
	assert_true(!list.count && !list_find(&list, "first"));
}

RUN_TESTS(T(every_type_survives_a_round_trip), T(a_missing_count_fails),
	  T(a_missing_structure_hides_no_missing_count), T(what_is_missing_stays_missing),
	  T(an_unknown_number_keeps_its_place_in_a_list), T(a_wrong_type_fails),
	  T(members_that_no_field_names_are_kept), T(a_required_field_must_be_there),
	  T(an_empty_field_is_written_if_it_must_be), T(an_item_of_a_map_may_repeat_its_name),
	  T(a_name_that_is_not_utf8_loses_no_item), T(a_list_keeps_its_items_in_place_and_in_order))
