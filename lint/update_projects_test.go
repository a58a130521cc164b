package lint_test

import (
	"fmt"
	"strings"
)

// deepProject has ways for an edit to act at a distance, both upstream and downstream.
// Each file is given the texts that it can have.
var deepProject = map[string][]string{
	"dbt_project.yml": {"name: shop"},
	".tombcheck.yml":  {"conditions: {real: {tables: [crm.deal], keep: not is_test}}"},
	"models/sources.yml": {
		"sources: [{name: crm, tables: [{name: account}, {name: deal}, {name: lead}, {name: note}, " +
			"{name: log, columns: [{name: _sdc_deleted_at}]}]}]",
	},
	"macros/live.sql": {
		"{% macro live() %}not is_deleted{% endmacro %}", "{% macro live() %}true{% endmacro %}",
		"\n{% macro live() %}is_deleted is null{% endmacro %}", "{% macro live( %}",
	},
	"macros/leads.sql": filled("{%% macro leads() %%}%s{%% endmacro %%}", "{{ ref('leads') }}", " {{ ref('leads') }}", "{{ ref('accounts') }}"),
	"models/accounts.sql": {
		"select * from {{ source('crm', 'account') }}",
		"select * from {{ source('crm', 'account') }} where {{ live() }}",
		"select id, email, is_deleted from {{ source('crm', 'account') }}",
		"select id, md5(email) as email, is_deleted from {{ source('crm', 'account') }} where not \"Is_Deleted\"",
		"select id, email from {{ source('crm', 'account') }} where not coalesce(is_deleted, false)",
		"select * from {{ ref('wide') }}", "select id from (", "select {{", "",
	},
	"models/deals.sql": {
		"select id, account_id, voided from {{ source('crm', 'deal') }}",
		"select id, account_id, is_archived as voided from {{ source('crm', 'deal') }}",
		"select id, account_id, voided from {{ source('crm', 'deal') }} union all select id, account_id, was_voided from {{ this }}",
		"select id, account_id, status = 'deleted' as is_deleted from {{ source('crm', 'deal') }}",
		"select * from {{ source('crm', 'deal') }} where not is_deleted and not is_test",
		"{{ config(materialized='incremental', unique_key='id') }} select * from {{ source('crm', 'deal') }} where not is_deleted" +
			"{% if is_incremental() %} and id > (select max(id) from {{ this }}){% endif %}",
		"{{ config(post_hook=\"delete from {{ this }} where account_id in (select id from {{ ref('accounts') }} where is_deleted)\") }}" +
			"select * from {{ source('crm', 'deal') }}",
	},
	"models/leads.sql": {
		"select * from {{ source('crm', 'lead') }}", "select * from {{ source('crm', 'lead') }} where {{ live() }}",
		"select l.id from {{ source('crm', 'lead') }} l join {{ source('crm', 'note') }} n using (id) where not l.is_deleted and not n.is_deleted",
		"select * from raw.lead", "select * from {{ ref('absent') }}", "{{ config(enabled=false) }} select 1",
	},
	"models/ranked.sql": {
		"select id, at, row_number() over (partition by id order by _sdc_sequence desc) as n from {{ source('crm', 'log') }} where _sdc_deleted_at is null",
		"select id, at, max(at) over (partition by id) as n from {{ source('crm', 'log') }} where _sdc_deleted_at is null",
		"select *, 1 as n from {{ source('crm', 'log') }}",
	},
	"models/latest.sql": {
		"select id from {{ ref('ranked') }} where n = 1", "select id from {{ ref('ranked') }} where n = 2",
		"select id from {{ ref('ranked') }} where n = at", "select id from {{ ref('ranked') }} where n < at",
	},
	"models/wide.sql": {
		"select * from {{ ref('accounts') }} a join {{ ref('deals') }} d on d.account_id = a.id",
		"select a.id, email from {{ ref('accounts') }} a left join {{ ref('deals') }} d on d.account_id = a.id where not d.voided",
		"select id from {{ ref('deals') }} where not voided", "select * from {{ ref('leads') }}", "select * from {{ leads() }}",
	},
	"models/a_mart.sql": {
		"select count(*) from {{ ref('wide') }}", "select * from {{ ref('wide') }} where not is_deleted",
		"select count(*) from {{ ref('z_notes') }}", "select count(*) from {{ ref('deals') }} where voided = 'no'",
		"select phone from {{ ref('accounts') }} where archived_at is null",
		"select w.id, a.is_deleted from {{ ref('wide') }} w join {{ ref('accounts') }} a on a.id = w.id",
		"select count(*) from {{ ref('deals') }} -- tombcheck:ignore missing-delete-filter: all of them",
	},
	"models/m_notes.sql": {"select body from {{ source('crm', 'note') }}"},
	"models/z_notes.sql": {"select id, body from {{ source('crm', 'note') }}"},
	"models/parents.sql": {"select 1{% for n in graph.nodes.values() if n.name == 'wide' %}, 1 as p{{ n.depends_on.nodes | join | length }}{% endfor %}"},
	"models/later.sql":   {"select * from crm.copy", "select id from crm.copy where not is_deleted"},
	"snapshots/history.sql": {
		"{% snapshot history %}{{ config(unique_key='id') }} select * from {{ ref('accounts') }} where {{ live() }}{% endsnapshot %}",
	},
	"copy.sql":   {"insert into crm.copy select * from accounts; delete from crm.copy where is_deleted; insert into deals select * from later"},
	"report.sql": {"select email from wide; update accounts set phone = null"},
	"asked.sql": {
		"select count(*) from deals", "select count(*) from deals where not voided", "\nselect email from deals where not is_deleted",
		"select id from deals; select count(*) from deals where {{ extra }}", "select {% if all %}*{% else %}id{% endif %} from deals",
		"select from deals where (", "select count(*) from deals -- tombcheck:ignore missing-delete-filter: all of them",
		"-- +goose Up\nselect 1;\n-- +goose Down\nselect count(*) from deals", "-- Databricks notebook source\nselect count(*) from deals",
	},
	"part.sql":           {"select id from deals", "select id from deals where not voided"},
	"whole.sql":          {"{% include 'part.sql' %}"},
	"analyses/sizes.sql": {"select count(*) from {{ ref('deals') }}", "select count(*) from {{ ref('accounts') }} where {{ live() }}"},
}

// filled returns a text with each choice in place of its one %s.
func filled(text string, choices ...string) (texts []string) {
	for _, choice := range choices {
		texts = append(texts, fmt.Sprintf(text, choice))
	}
	return texts
}

// documentation adds YAML to deepProject, and the templates that read it.
var documentation = map[string][]string{
	"models/sources.yml": filled("sources: [{name: crm, loader: stitch, tables: [%s, {name: log, columns: [{name: _sdc_deleted_at}]}]}]",
		"{name: account}, {name: deal}, {name: lead}, {name: note}",
		"{name: account, description: people}, {name: deal}, {name: lead}, {name: note}",
		"{name: account, columns: [{name: is_deleted, tests: [not_null]}]}, {name: deal}, {name: lead}, {name: note}",
		"{name: account, columns: [{name: id, tests: [unique]}, {name: email, meta: {pii: true}}]}, {name: deal}, {name: lead}, {name: note}",
		"{name: account}, {name: deal, columns: [{name: voided, data_type: text, description: set once the row is deleted}]}, {name: lead}, {name: note}",
		"{name: account}, {name: deal}, {name: lead, columns: [{name: is_deleted}]}, {name: note, columns: [{name: is_deleted}, {name: body}]}",
		"{name: account}, {name: deal}, {name: lead}, {name: note, columns: [{name: body, tags: [pii]}]}",
		"{name: account}, {name: deal}, {name: lead, meta: {tombcheck: {markers: [gone]}}}, {name: note}",
		"{name: account}, {name: deal}, {name: lead}",
	),
	"models/schema.yml": filled(strings.Join([]string{
		"seeds: [{name: regions, columns: [{name: id, tests: [unique]}]}]",
		"snapshots: [{name: history, columns: [{name: email}]}]",
		"exposures: [{name: board, type: dashboard, depends_on: [ref('a_mart')]}]",
		"models:",
		"- {name: z_notes, config: {post_hook: \"delete from z_notes where id in (select gone_id from crm.lead)\"}}",
		"- {name: latest, meta: {tombcheck: {conditions: {early: {keep: id < 9}}}}}",
		"%s",
	}, "\n"),
		"",
		"- {name: accounts, description: people, columns: [{name: id, tests: [unique]}, {name: email}, {name: phone}]}",
		"- {name: accounts, description: firms, columns: [{name: id, tests: [unique]}, {name: email}, {name: phone}]}",
		"- {name: accounts, columns: [{name: email, meta: {pii: false}}, {name: is_deleted, tests: [not_null]}]}",
		"- {name: deals, columns: [{name: id}, {name: account_id, tests: [relationships: {to: ref('accounts'), field: id}]}]}",
		"- {name: deals, columns: [{name: voided, data_type: boolean}, {name: is_deleted}]}\n- {name: wide, columns: [{name: email}]}",
		"- {name: deals, tests: [expression_is_true: {expression: not is_deleted}]}\n- {name: m_notes, columns: [{name: body}]}",
		"- {name: deals, config: {materialized: incremental}}",
		"- {name: [",
	),
	"models/contract.yml": filled("models: [{name: agreed, config: {contract: {enforced: true}}, columns: [%s]}]",
		"{name: id}, {name: is_deleted}", "{name: is_deleted}, {name: id}", "",
	),
	"models/notes.yml":   {"models: [{name: leads, columns: [{name: is_deleted}]}]", "models: [{name: leads, columns: [{name: is_del", "models:\n- a: b: c", ""},
	"models/agreed.sql":  {"select id, is_deleted from {{ source('crm', 'account') }}", "select {{"},
	"models/signed.sql":  {"select * from {{ ref('agreed') }}"},
	"models/m_notes.sql": {"select {{ model.columns | join(', ') or 'id' }} from {{ source('crm', 'note') }}"},
	"models/listed.sql":  {"select {{ graph.nodes['model.shop.accounts'].columns | join(', ') or 'id' }} from {{ ref('accounts') }}"},
	"models/spelt.sql":   {"select {{ graph.sources['source.shop.crm.note']['columns'] | join(', ') or 'id' }} from {{ source('crm', 'note') }}"},
	"models/sifted.sql": {
		"select 1",
		"select 1 as n{{ graph.nodes.values() | selectattr('description', 'equalto', 'people') | list | length }}",
	},
	"models/placed.sql": {"select r.* from {{ ref('regions') }} r"},
	"seeds/regions.csv": {"id,is_deleted\n1,false"},
	"fill.sql":          {"insert into agreed select is_deleted, id from accounts"},
}

// macroProject has each sort of fact that can point into a macro. Whether one does depends on
// the markers, and so a caller can be followed again long after its macro has moved.
var macroProject = map[string][]string{
	"dbt_project.yml":    {"name: shop\nmodels: {shop: {purged: {post-hook: '{{ purge() }}'}}}"},
	"models/sources.yml": {"sources: [{name: crm, tables: [{name: deal, columns: [{name: gone, data_type: boolean}], meta: {tombcheck: {markers: [gone]}}}]}]"},
	"macros/live.sql":    macro("live", "not gone", "not gone{# why #}", "not gone or id = 1", "gone = 'no'", "not gone {% if"),
	"macros/dead.sql":    macro("dead", "gone", "gone is not null"),
	"macros/loose.sql":   macro("loose", "coalesce(gone, id > 0) = odd(id)", "odd(gone)"),
	"macros/ids.sql":     macro("ids", "select id from {{ source('crm', 'deal') }}", "select id from {{ ref('deals') }}", "select * from {{ ref('deals') }}"),
	"macros/purge.sql": macro("purge",
		"delete from {{ this }} where gone", "delete from {{ this }} where gone = 'yes'", "grant select on {{ this }} to all",
		"{% if this.name == 'one' %}delete from {{ this }} where gone{% else %}delete from {{ this }} where gone{% endif %}",
	),
	"macros/copy.sql":  macro("copy", "insert into audit.copies select id from {{ this }} where not gone", "insert into audit.copies select id from {{ this }} where not gone{##}"),
	"macros/fails.sql": macro("fails", "{{ 1 + [] }}", "{{ run_query('select 1') }}", "true"),
	"macros/pair.sql": {
		"{% macro key() %}id{% endmacro %}{% macro flag() %}gone{% endmacro %}", "{% macro flag() %}gone{% endmacro %}{% macro key() %}id{% endmacro %}",
		"{% macro key() %}id, at{% endmacro %}{% macro flag() %}gone{% endmacro %}", "{% macro key() %}id{% endmacro %}{% macro flag() %}gone",
		"{% macro key() %}id{% endmacro %}{% macro flag() %}gone{% endmacro %}{#",
	},
	"models/deals.sql":      filled("select %s from {{ source('crm', 'deal') }}", "id, gone", "id, false as gone", "id, gone ", "id, null as gone", "*"),
	"models/live.sql":       {"select id from {{ ref('deals') }} where {{ live() }}"},
	"models/dead.sql":       {"select count(*) from {{ ref('deals') }} where {{ dead() }}"},
	"models/loose.sql":      {"select count(*) from {{ ref('deals') }} where {{ loose() }}"},
	"models/ids.sql":        {"{{ ids() }}"},
	"models/total.sql":      {"select count(*) from {{ ref('ids') }} join {{ ref('live') }} using (id)"},
	"models/purged/one.sql": {"select * from {{ ref('deals') }}"},
	"models/purged/two.sql": {"{{ config(materialized='incremental') }} select * from {{ ref('deals') }}"},
	"models/copied.sql":     {"{{ config(post_hook='{{ copy() }}') }} select {{ key() }}, gone from {{ ref('deals') }}"},
	"models/failing.sql":    {"select id from {{ ref('deals') }} where {{ fails() }}"},
	"models/hooked.sql":     {"{{ config(pre_hook='delete from {{ this }} where {{ fails() }}') }} select id from {{ ref('deals') }}"},
	"models/flagged.sql":    {"select {{ key() }} from {{ ref('deals') }} where not {{ flag() }}"},
	"analyses/sizes.sql":    {"select count(*) from {{ ref('deals') }} where {{ live() }}"},
}

// macro returns a file that defines a macro, with each of some bodies.
func macro(name string, bodies ...string) []string {
	return filled("{%% macro "+name+"() %%}%s{%% endmacro %%}", bodies...)
}

// twoProjects has a source that takes tags from another project, a warehouse's catalog, and DDL.
var twoProjects = map[string][]string{
	".tombcheck.yml":         {"catalog: columns.csv"},
	"columns.csv":            {"table_schema,table_name,column_name,data_type\nraw,visits,id,int\nraw,visits,gone,boolean"},
	"core/dbt_project.yml":   {"name: core"},
	"core/models/people.sql": {"select 1 as id, 'a' as handle"},
	"core/models/schema.yml": filled("models: [{name: people, columns: [%s]}]", "{name: handle}", "{name: handle, meta: {pii: true}}", "{name: id}, {name: handle, tags: [pii]}"),
	"mart/dbt_project.yml":   {"name: mart"},
	"mart/models/sources.yml": filled("sources: [{name: core, tables: [{name: people}]}, {name: raw, tables: [{name: visits, columns: [%s]}]}]",
		"", "{name: gone, description: set once the row is deleted}", "{name: id, tests: [not_null]}",
	),
	"mart/models/altered.yml": filled("sources: [{name: app, tables: [{name: users, columns: [%s]}]}]", "", "{name: email}"),
	"mart/models/handles.sql": {"select handle from {{ source('core', 'people') }}"},
	"mart/models/counts.sql":  filled("select count(*) from {{ source('raw', 'visits') }} join {{ source('app', 'users') }} using (id) %s", "", "where not gone"),
	"alter.sql":               {"alter table app.users add column deleted_at timestamp"},
}

// cycles has tables that are built from each other, or from themselves. What is traced through
// them depends on where the tracing starts.
var cycles = map[string][]string{
	"dbt_project.yml":     {"name: shop"},
	"models/east.sql":     {"select * from {{ source('crm', 'lead') }} union all select * from west"},
	"models/west.sql":     {"select * from {{ source('crm', 'account') }} union all select * from east"},
	"models/of_east.sql":  filled("select id from {{ ref('east') }} %s", "", "where not voided", "where not is_deleted"),
	"models/of_west.sql":  filled("select id from {{ ref('west') }} %s", "", "where not voided", "where not is_deleted"),
	"models/grown.sql":    {"select id, is_deleted as a, gone as z from {{ source('crm', 'deal') }} union all select id, a, a from {{ this }}"},
	"models/of_grown.sql": filled("select %s from {{ ref('grown') }}", "id", "z = 'no' as n", "z = 7 as n"),
	"models/deals.sql":    {"select count(*) from {{ source('crm', 'deal') }}"},
	// The first reader decides which of these two is filled first.
	"models/sources.yml":  {"sources: [{name: sync, tables: [{name: here, columns: [{name: is_deleted}]}, {name: there}]}]"},
	"models/a_reader.sql": filled("select count(*) from {{ source('sync', '%s') }}", "here", "there"),
	"sync.sql":            {"insert into sync.here (id) select id from sync.there; insert into sync.there (id) select id from sync.here"},
}
