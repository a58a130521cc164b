package dbt

import (
	"strings"
	"testing"

	"github.com/tombcheck/tombcheck/internal/engine/fault"
	"github.com/tombcheck/tombcheck/lint/ast"
)

const warehouse = shop + `
vars:
  deals: "{{ source('crm', 'deal') }}"
  regions: [eu, us]
  region: project
  loop: "{{ var('loop') }}"
-- vars.yml --
vars: {from_file: 7}
-- models/schema.yml --
sources:
  - {name: crm, schema: sales, tables: [{name: deal}]}
models:
  - name: people
    columns: [{name: id}, {name: email, config: {meta: {secret: true}}}]
-- models/people.sql --
{{ config(tags=['core'], materialized='table') }} select * from {{ source('crm', 'deal') }}
-- macros/m.sql --
{% macro flavour() %}{{ return(adapter.dispatch('flavour', 'shop')()) }}{% endmacro %}
{% macro default__flavour() %}default{% endmacro %}
{% macro postgres__flavour() %}postgres{% endmacro %}
{% macro protect(column) %}lower({{ column }}){% endmacro %}
`

// model loads the warehouse with one more model, m.
func model(t *testing.T, sql string, opts Options) loaded {
	t.Helper()
	return load(t, warehouse+"-- models/m.sql --\n"+sql, opts)
}

func TestContext(t *testing.T) {
	t.Setenv("SECRET", "leaked")
	for sql, want := range map[string]string{
		`{{ ref('people') }} {{ this }} {{ ref('nobody') }} {{ ref('other', 'x') }}`: "_ref.shop.people _ref.shop.m _ref._absent.nobody _ref.other.x",
		`{{ ref(var('unset')) }}`: "?",
		`{% set r = source('crm', 'deal') %}{{ r.database }}.{{ r.schema }}.{{ r.identifier }} {{ r.include(database=false) }}`: "?.sales.deal _source.crm.deal",
		`{% set r = ref('people') %}{{ adapter.get_relation(r.database, r.schema, r.name) }}`:                                   "_ref.shop.people",
		`{{ api.Relation.create(database=target.database, schema='s', identifier='t') }}`:                                       "s.t",
		`{{ this.incorporate(path={'identifier': 'backup'}) }} {{ this.replace_path(database='d') }}`:                           "backup _ref.shop.m",

		`{{ var('deals') }} {{ var('regions')[1] }} {{ var('from_file') }} {{ var('x', 2) }} {{ var('x') }} {{ var('loop') }}`: "_source.crm.deal us 7 2 ? ?",
		`{{ var.has_var('region') }} {{ var.has_var('x') }}`:                                                                   "True False",
		`{{ env_var('SECRET') }} {{ env_var('SECRET', 'default') }}`:                                                           "? default",
		`{% if execute %}{{ run_query('delete from t').columns[0].values() }}{% endif %}`:                                      "?",
		`{% if target.name == 'prod' %}a{% else %}b{% endif %}`:                                                                "a | b",

		`{{ tojson(fromjson('{"a": [1]}')) }} {{ fromyaml('a: b').a }} {{ zip([1, 2], 'abc') | list }} {{ set([1, 1]) | length }}`: `{"a": [1]} b [(1, 'a'), (2, 'b')] 1`,
		`{{ context['protect']('a') }} {{ render('{{ 1 + 1 }}') }} {{ local_md5('a')[:4] }}{{ log('x') }}`:                         "lower(a) 2 0cc1",
		`{{ exceptions.raise_compiler_error('no') }}`:                                                                              "models/m.sql:1: the template raises an error: no",

		`{% for name, c in graph.nodes['model.shop.people'].columns.items() if c.meta.secret %}{{ name }}{% endfor %}`:                         "email",
		`{% for n in graph.nodes.values() if 'core' in n.tags %}{{ n.name }} {{ n.config.materialized }} {{ n.depends_on.nodes }}{% endfor %}`: "people table ['source.shop.crm.deal']",
		`{{ graph.sources.values() | map(attribute='source_name') | list }} {{ model.unique_id }}`:                                             "['crm'] model.shop.m",
	} {
		check(t, sql, model(t, sql, Options{}).sql("m"), want)
	}
}

func TestAChangeToAColumnsMetaIsNotShared(t *testing.T) {
	const sql = `{% set c = graph.nodes['model.shop.people'].columns.email %}{% set own = c.config.meta %}` +
		`{% do own.update(secret=false) %}{{ own.secret }} {{ c.config.meta.secret }}`
	check(t, sql, model(t, sql, Options{}).sql("m"), "False True")
}

func TestOptions(t *testing.T) {
	const sql = `{{ flavour() }} {{ target.type }} {{ target.name }} {{ var('region') }} {{ adapter.quote('a') }} {{ protect('a') }}`
	for want, opts := range map[string]Options{
		`default ? ? project "a" lower(a)`:               {},
		`postgres redshift prod {'k': [1]} "a" lower(a)`: {Dialect: ast.Redshift, Target: "prod", Vars: map[string]any{"region": map[string]any{"k": []any{1}}}},
		"default spark ? project `a` lower(a)":           {Dialect: ast.Databricks, Adapter: "spark"},
		`postgres postgres ? project "a" protect(a)`:     {Dialect: ast.Postgres, Adapter: "duckdb", Sanitizers: []string{"protect"}},
	} {
		check(t, "output", model(t, sql, opts).sql("m"), want)
	}
}

func TestIncrementalVariants(t *testing.T) {
	const (
		branches    = `{% if is_incremental() %}new{% else %}all{% endif %}`
		incremental = `{{ config(materialized='incremental') }}`
		onSnowflake = `{{ config(materialized='incremental' if target.type == 'snowflake' else 'table') }}`
	)
	for _, test := range []struct {
		sql, want string
		dialect   ast.Dialect
	}{
		{sql: branches, want: "all"},
		{sql: incremental + branches, want: "all | incremental: new"},
		{sql: branches + incremental, want: "all | incremental: new"},
		{sql: incremental + "same", want: "same | incremental: same"},
		{sql: incremental + `{{ load_relation(this) is none }} {{ flags.FULL_REFRESH }}`, want: "True True | incremental: False False"},
		{sql: onSnowflake + branches, dialect: ast.Snowflake, want: "all | incremental: new"},
		{sql: onSnowflake + branches, dialect: ast.BigQuery, want: "all"},
		{sql: onSnowflake + branches, want: "all | incremental: new | all"},
	} {
		check(t, test.sql, model(t, test.sql, Options{Dialect: test.dialect}).sql("m"), test.want)
	}
}

func TestOverridesOfBuiltins(t *testing.T) {
	l := load(t, shop+`
-- macros/m.sql --
{% macro ref(name) %}elsewhere.{{ name }}{% endmacro %}
{% macro source(a, b) %}(select * from {{ builtins.source(a, b) }} where live){% endmacro %}
{% macro default__generate_surrogate_key(fields) %}our_key{% endmacro %}
-- dbt_packages/dbt_utils/dbt_project.yml --
name: dbt_utils
-- dbt_packages/dbt_utils/macros/m.sql --
{% macro star(from) %}{{ run_query('') }}{% endmacro %}
{% macro group_by(n) %}their_grouping{% endmacro %}
-- models/m.sql --
{{ ref('m') }} {{ source('a', 'b') }}
{{ dbt_utils.generate_surrogate_key(['a']) }} {{ dbt_utils.star(this) }} {{ dbt_utils.group_by(1) }}
`, Options{})
	check(t, "output", l.sql("m"), "_ref.shop.m (select * from _source.a.b where live) our_key * their_grouping")
}

func TestBuiltinsHoldTheWholeContext(t *testing.T) {
	check(t, "output", model(t, "select {{ builtins.model.name }}, {{ builtins.project_name }}", Options{}).sql("m"), "select m, shop")
}

func TestGeneratedNamesPointAtTheCall(t *testing.T) {
	for _, tag := range []string{`{{ var('deals') }}`, `{{ fivetran_utils.union_connections('x', 'crm', 'deal') }}`} {
		sql := model(t, "-- first\n"+tag, Options{}).variant("m").SQL
		check(t, "site", sql.Site(spanOf(sql, "_source.crm.deal")).Text(), tag)
	}
}

func TestListedColumnsAreAStar(t *testing.T) {
	const columns = `{% set columns = adapter.get_columns_in_relation(ref('people')) %}select `
	for list, want := range map[string]string{
		`{{ columns | map(attribute='name') | map('lower') | join(', ') }}`:                "*",
		`{% for c in columns %}p.{{ adapter.quote(c.name) }}, {% endfor %}1 as one`:        "p.*, 1 as one",
		`{% for c in columns %}{{ c.name }}{{ ',' if not loop.last }}{% endfor %}`:         "*",
		`{% for c in columns if c.name != 'a' %}{{ c.name }}, {% endfor %}1`:               "?, 1",
		`{% for c in columns %}{{ c.name }} as p_{{ c.name }}, {% endfor %}1`:              "? as p_?, 1",
		`{% for c in columns %}{{ c.name }}, {% endfor %}{{ columns | length }}`:           "?, ?",
		`{% for c in columns %}{{ c.dtype }}, {% endfor %}1`:                               "?, 1",
		`{{ columns | map(attribute='name') | reject('in', ['a']) | join(', ') }}`:         "?",
		`{{ (columns | map(attribute='name') | list)[1:] | join(', ') }}`:                  "?",
		`{% for n in columns | map(attribute='name') if n != 'a' %}{{ n }}, {% endfor %}1`: "?, 1",
	} {
		check(t, list, model(t, columns+list+" from p", Options{}).sql("m"), "select "+want+" from p")
	}
	const filtered = `select {{ dbt_utils.get_filtered_columns_in_relation(this, ['a']) | join(', ') }} from p`
	check(t, filtered, model(t, filtered, Options{}).sql("m"), `select * except ("a") from p`)
}

func TestMarkerThatIsLookedForExists(t *testing.T) {
	const columns = `{% set names = adapter.get_columns_in_relation(ref('people')) | map(attribute='name') | list %}`
	for condition, want := range map[string]string{
		`'deleted_at' in names`:              "yes",
		`'_FIVETRAN_DELETED' not in names`:   "no",
		`'email' in names`:                   "yes no",
		`'deleted_at' in run_query('names')`: "yes no",
	} {
		var got []string
		for _, v := range model(t, columns+"{% if "+condition+" %}yes{% else %}no{% endif %}", Options{}).unit("m").Variants {
			got = append(got, v.SQL.String)
		}
		check(t, condition, strings.Join(got, " "), want)
	}
}

func TestNamesAreSetApart(t *testing.T) {
	const sql = `from{{ this }}a join {{ this }}_old`
	check(t, "postgres", model(t, sql, Options{Dialect: ast.Postgres}).sql("m"), "from _ref.shop.m a join _ref.shop.m_old")
}

func TestRefusedFullRefreshIsNoGap(t *testing.T) {
	const sql = `{{ config(materialized='incremental') }}{% if flags.FULL_REFRESH %}{{ exceptions.raise_compiler_error('no') }}{% endif %}a`
	check(t, "variants", model(t, sql, Options{}).sql("m"), "incremental: a")
}

func TestHooksThatDependOnTheTarget(t *testing.T) {
	for hook, want := range map[string]string{
		`{% if target.name == 'prod' %}grant select on t to r{% endif %}`:                    "[grant select on t to r]",
		`{% if target.name == 'prod' %}delete from t{% endif %}`:                             "[delete from t ]",
		`{% if target.name == 'prod' %}call publish('t'){% endif %}`:                         "[call publish('t')]",
		`alter {{ this.type }} t set a = 1`:                                                  "[]",
		`{% if target.name == 'x' %}{{ exceptions.raise_compiler_error('no') }}{% endif %}a`: "[a]",
		`{{ exceptions.raise_compiler_error('no') }}`:                                        "[?]",
	} {
		var got []string
		for _, v := range model(t, `{{ config(post_hook="`+hook+`") }}`, Options{}).unit("m").Variants {
			got = append(got, squeezeAll(v.PostHooks))
		}
		check(t, hook, got, want)
	}
}

func TestDispatchWithoutAnAdapter(t *testing.T) {
	l := load(t, shop+`
-- macros/m.sql --
{% macro default__f() %}{{ exceptions.raise_compiler_error('unsupported') }}{% endmacro %}
{% macro bigquery__f() %}bigquery{% endmacro %}
-- models/m.sql --
{{ adapter.dispatch('f')() }} {{ adapter.dispatch('g')() }}
`, Options{})
	check(t, "output", l.sql("m"), "bigquery ?")
}

func FuzzLoad(f *testing.F) {
	f.Add(`{{ config(post_hook="{{ render(var('loop')) }}") }}{{ graph.nodes.items() | list }}`, "models: [{name: m, versions: [{v: 1}], tests: [{a: b}]}]")
	f.Add(`{% macro f() %}{{ render('{{ f() }}') }}{% endmacro %}{{ f() }}{{ context.context.context }}`, "snapshots: [{name: s, relation: ref(}]")
	f.Add(`{{ dbt_utils.star() }}{{ ref() }}{{ source(1) }}{{ model.config }}{{ zip(1) }}`, `sources: [{name: "{{ var('loop') }}", tables: [{name: t}, 1]}]`)
	f.Add(`{{ config(meta=1, tags={}, unique_key=none, materialized=[]) }}{{ config.get('x') }}`, `models: [{name: m, config: {alias: "{{ this }}", materialized: "{{ is_incremental() }}", meta: "{{ config.get('meta') }}"}}]`)
	f.Fuzz(func(t *testing.T, sql, properties string) {
		for _, p := range find(warehouse + "-- models/m.sql --\n" + sql + "\n-- models/m.yml --\n" + properties) {
			set, err := p.Load(t.Context(), Options{}, nil)
			if err != nil {
				t.Fatal(err)
			}
			for _, u := range set.Units {
				if len(u.Variants) == 0 && len(u.Gaps) == 0 {
					t.Errorf("%s has neither SQL nor a gap", u.Name)
				}
				if gaps := describeGaps(u.Gaps); strings.Contains(gaps, fault.Prefix) {
					t.Error(gaps)
				}
			}
		}
	})
}

func TestNamesSurviveAnUnknownFilter(t *testing.T) {
	const sql = `select 1 {{ ['a', 'b'] | select('in', dbt_utils.get_filtered_columns_in_relation(this)) | join(' ') }}`
	check(t, sql, model(t, sql, Options{}).sql("m"), "select 1 a b | select 1")
}
