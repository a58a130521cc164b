package script

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/internal/load/unit"
	"github.com/tombcheck/tombcheck/lint/ast"
	"github.com/tombcheck/tombcheck/lint/facts"
)

func render(t *testing.T, dialect ast.Dialect, sql string) *unit.Unit {
	t.Helper()
	u := &unit.Unit{Name: "q", Dialect: dialect, Location: facts.Location{File: &facts.File{Path: "dags/sql/q.sql", Text: sql}}}
	tree := &source.Tree{FS: fstest.MapFS{
		"dags/sql/live.sql": {Data: []byte("not {{ flag }}")},
		"dags/macros.j2":    {Data: []byte("{% macro live(t) %}{{ t }}.deleted_at is null{% endmacro %}")},
		"dags/notes.txt":    {Data: []byte("private")},
	}}
	Renderer{Tree: tree, Vars: map[string]any{"plans": []any{"a", "b"}}}.Render(t.Context(), u)
	return u
}

// forms returns a unit's variants in sorted order, with ? for a hole.
func forms(u *unit.Unit) string {
	var texts []string
	for _, v := range u.Variants {
		texts = append(texts, strings.ReplaceAll(v.SQL.String, ast.HoleMark, "?"))
	}
	slices.Sort(texts)
	return strings.Join(texts, " | ")
}

func TestTemplates(t *testing.T) {
	for _, test := range [][2]string{
		{"where day = '{{ ds }}' and n > {{ params.n }}", "where day = '?' and n > ?"},
		{"'{{ macros.ds_add(ds, -7, 'x') }}'", "'?'"},
		{"from `{{ project }}.crm.deal`", "from `?.crm.deal`"},
		{"{{ var.value.get('a') }} {{ var.json.b.c }} {{ var['d'] }}", "? ? ?"},
		{"{% if is_init() %}a{% else %}b{% endif %}", "a | b"},
		{"{% set n = 2 %}{% for i in range(n) %}{{ n }}{% endfor %}", "22"},
		{"{# it's a note #}select 1", "select 1"},
		{"-- {% if a %}\nx\n-- {% endif %}", "--  | -- \nx\n-- "},
		{"{% raw %}'{{a}}'{% endraw %}", "'{{a}}'"},
		{"{% set flag = 'gone' %}{% include 'sql/live.sql' %}", "not gone"},
		{"{% from 'macros.j2' import live %}{{ live('u') }}", "u.deleted_at is null"},
		{"{% include 'absent.sql' %} {% include 'notes.txt' %}", "? ?"},

		{"{{ config(tags='a') }}{{ ref('order') }} {{ ref('pkg', 'b', v=2) }}", `"order" "b"`},
		{"{{ source('crm', 'deal') }} {{ this }} {{ this.name }} {{ ref(name) }}", `"crm"."deal" "q" q ?`},
		{"{{ var('plans') | join(',') }} {{ var('n', 7) }} {{ var('other') }}", "a,b 7 ?"},

		{"between '{{ date range.start }}' and {{Durée max}} and {{ source }}", "between '?' and ? and ?"},
		{"in ({{\u00a0org\u00a0ids\u00a0}}) and '{{\u00a0date\u00a0range.start\u00a0}}'", "in (?) and '?'"},
		{"{% set n = 1 %}{{ n }} {{ start date }} {{ source }}", "1 ? ?"},
		{"{{ user id }} = any('{{1,2},{3,4}}')", "? = any('{{1,2},{3,4}}')"},
		{"where a = {{ a }}[[ and b >= {{ b }} ]] and c = array[[1],[2]]", "where a = ?  and c = array[[1],[2]]"},
		{"where [[a = {{ a }}]] and ([[b = {{ b }}]])", "where  1 = 1  and ( 1 = 1 )"},
		{"where [[a = {{ a }} and]] b", "where   b"},
		{"where a like <<The reader's name|text>> and b << 1 >> 2", "where a like  :value  and b << 1 >> 2"},
		{"if a then <<rows>> loop", "if a then <<rows>> loop"},
		{"where a = %%USERID%% %%FILTER_TEXT:f(b, ' '):~%% and c %d% 2", "where a = ?   and c %d% 2"},
		{"where a in (#ids#) and #test# and b like '%c%' and d = %s -- = #e#", "where a in (?) and ? and b like '%c%' and d = %s -- = #e#"},
		{"where a = 1 and #note# drop this\nb = 2", "where a = 1 and #note# drop this\nb = 2"},
		{"where a = 1 #don't count tests\nand b like '(%c%)' and c = (%dd%)", "where a = 1 #don't count tests\nand b like '(%c%)' and c = (?)"},
		{"where [[ {{ a }} = ]] b > 1", "where   b > 1"},
		{"from t_{0}, u_{} where a = {1}", "from t_?, u_? where a = {1}"},
		{"from {table} where a = '{b}' and ${c}", "from ? where a = '{b}' and ${c}"},

		{"{{ n }}{% form %}\nn:\n  default: 1\n{% endform %}", "?"},
		{"{% assign n = 5 %}limit {{ n }}", "limit 5"},
		{"{% if a == 1 %}x{% elsif a == 2 %}y{% else %}z{% endif %}", "x | y | z"},
		{"'{{ day | date: \"%Y\" }}'", "'?'"},
		{"{% for i in (1..2) %}{{ i }}{% endfor %}", "12"},
		{"from {{ @live_users as u }}", "from ? as u"},
	} {
		if u := render(t, ast.Generic, test[0]); forms(u) != test[1] || len(u.Gaps) > 0 {
			t.Errorf("%s\n got %s %v\nwant %s", test[0], forms(u), u.Gaps, test[1])
		}
	}
}

func TestLookAlikes(t *testing.T) {
	for _, sql := range []string{
		`select '{{1,2},{3,4}}', '{{a,b},{c,d}}', '{{"a","b"}}', '{{1}}'`,
		"select 1 where a like '{%' and deleted_at is null and b like '%}'",
		"select a ~ '{#' from t where b ~ '#}'",
		`select 'C:\', 'it\'s', 'it''s', '{{1,2}}'`,
		"select {'a': {'b': 1}} -- {{\n/* {% */",
		"insert into emails values ('Dear {{ user.name | title }}, {{#each orders}}')",
		`create function f() language js as """ if (a) {{ return 1; }} """`,
	} {
		if u := render(t, ast.Generic, sql); forms(u) != sql || len(u.Gaps) > 0 {
			t.Errorf("%s\n got %s %v", sql, forms(u), u.Gaps)
		}
	}
}

func TestBrokenTemplateIsAGap(t *testing.T) {
	for _, tag := range []string{"{{ ref('a' }}", "{% unless a %}"} {
		u := render(t, ast.Generic, "select 1\nfrom "+tag)
		if len(u.Gaps) != 1 || !strings.HasPrefix(u.Gaps[0].Location.String(), "dags/sql/q.sql:2:") {
			t.Errorf("%s: got %s %v", tag, forms(u), u.Gaps)
		}
	}
}

func TestIncrementalVariant(t *testing.T) {
	u := render(t, ast.BigQuery, "a{% if is_incremental() %} {{ this }}{% endif %}")
	if forms(u) != "a | a `q`" {
		t.Fatalf("got %s", forms(u))
	}
	for _, v := range u.Variants {
		if v.Incremental != (v.SQL.String != "a") {
			t.Errorf("%s: Incremental is %v", v.SQL.String, v.Incremental)
		}
	}
}

func TestTextMapsBackToTheFile(t *testing.T) {
	for _, sql := range []string{"{{ a b }} gone", "{{ f(1) }} gone", "{% assign a = 1 %}{{ b }} gone"} {
		text := render(t, ast.Generic, sql).Variants[0].SQL
		at, ok := text.Editable(ast.Span{Start: len(text.String) - 4, End: len(text.String)})
		hole, reason, _ := text.HoleIn(ast.Span{End: len(text.String)})
		if !ok || at.Text() != "gone" || !strings.HasPrefix(hole.Text(), "{{") || reason == "" {
			t.Errorf("%s: the word is at %q, and the hole at %q because %q", sql, at.Text(), hole.Text(), reason)
		}
	}
}

func FuzzRender(f *testing.F) {
	f.Add("select '{{ a b }}', {c} {# d #} {% if e %}{{ ref('f') }}{% endif %}")
	f.Add("{{ @a as b }} {% form %}{% endform %} '{{1}}'")
	f.Fuzz(func(t *testing.T, sql string) {
		if u := render(t, ast.Generic, sql); len(u.Variants)+len(u.Gaps) == 0 {
			t.Error("neither a variant nor a gap")
		}
	})
}

func TestIncludedTextIsReportedAtTheInclude(t *testing.T) {
	const tag = "{% include 'live.sql' %}"
	text := render(t, ast.Generic, "where "+tag).Variants[0].SQL
	not := ast.Span{Start: len("where "), End: len("where not")}
	if _, editable := text.Editable(not); editable || text.Site(not).Text() != tag {
		t.Errorf("the site is %q, and editable is %v", text.Site(not).Text(), editable)
	}
}

func TestTokens(t *testing.T) {
	got := slices.Collect(Tokens("select\u00a0café('a -- b') -- c\r{{ d }}{% e %}/* f */`g`"))
	if want := []string{"select", "café", "(", "'a -- b'", ")", "`g`"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
