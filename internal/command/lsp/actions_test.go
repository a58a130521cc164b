package lsp_test

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestQuickFixAfterAnEmoji(t *testing.T) {
	t.Parallel()
	const line = "select '😀é', id from {{ source('crm', 'account') }} where not _fivetran_deleted"
	for name, c := range map[string]struct {
		text      string
		abilities object
	}{
		"plain":              {line, able()},
		"CRLF":               {"-- a\r\n" + line + "\r\norder by 1\r\n", able()},
		"byte order mark":    {"\uFEFF" + line + "\n", able()},
		"the least editor":   {line + "\n", simple()},
		"a copy of the same": {line + "\nunion all\n" + line, able()},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e := launch(t, warehouse(t, staging, c.text)).initialize(c.abilities, ".")
			e.open(staging)
			codes := slices.Repeat([]string{nullUnsafe}, strings.Count(c.text, line))
			at := e.expect(staging, codes...)[0].Range
			if got := underlined(c.text, at); got != "not _fivetran_deleted" {
				t.Errorf("%q is underlined", got)
			}
			first := e.actions(staging, span{at.Start, at.Start}, "quickfix")[0]
			text, err := e.outcome(staging, first)
			if want := strings.Replace(c.text, "not _fivetran_deleted", "not coalesce(_fivetran_deleted, false)", 1); text != want || !first.IsPreferred {
				t.Fatalf("%+v gives %q, %v; want %q", first.Title, text, err, want)
			}
			e.change(staging, text)
			e.expect(staging, codes[1:]...)
		})
	}
}

func TestFixAllIsSafeAndKeepsToItsFile(t *testing.T) {
	t.Parallel()
	const unfiltered = "select id from raw.crm.account;\n"
	e := start(t, write(t, t.TempDir(), "a.sql", script+";\n"+unfiltered+script, "b.sql", script))
	e.open("a.sql")
	e.expect("a.sql", nullUnsafe, missing, nullUnsafe)
	actions := e.actions("a.sql", span{End: position{Line: 9}}, "source.fixAll")
	if len(actions) != 1 || actions[0].Kind != "source.fixAll.tombcheck" {
		t.Fatalf("got %q", titles(actions))
	}
	e.apply("a.sql", span{}, "safe fixes")
	at := e.expect("a.sql", missing)[0].Range
	if actions := e.actions("a.sql", at, "source"); len(actions) > 0 {
		t.Errorf("with nothing safe to fix, got %q", titles(actions))
	}
	e.apply("a.sql", at, "(unsafe)")
	e.expect("a.sql")
	e.expect("b.sql", nullUnsafe)
}

func TestAnActionOnOldTextIsRefused(t *testing.T) {
	t.Parallel()
	e := start(t, warehouse(t, staging, faulty))
	e.open(staging)
	action := e.actions(staging, e.expect(staging, nullUnsafe)[0].Range)[0]
	e.change(staging, "\n"+faulty)
	if text, err := e.outcome(staging, action); err == nil || !strings.Contains(err.Error(), "content modified") {
		t.Errorf("got %q, %v", text, err)
	}
}

func TestNoSQLCommentIsOfferedInANotebooksPython(t *testing.T) {
	t.Parallel()
	const cell = "-- Databricks notebook source\n-- MAGIC %python\n-- MAGIC spark.sql('select id from raw.crm.account where not _fivetran_deleted')\n"
	e := start(t, write(t, t.TempDir(), "a.sql", cell))
	e.open("a.sql")
	found := e.answer("a.sql", func(got []diagnostic) bool { return len(got) == 1 })
	for _, action := range e.actions("a.sql", found[0].Range) {
		if strings.HasPrefix(action.Title, "Ignore") {
			t.Errorf("got %q", action.Title)
		}
	}
}

func TestAnActionThatFailsIsRefused(t *testing.T) {
	t.Parallel()
	// A line has room for one ignore comment, and this one has it already.
	const cell = "# Databricks notebook source\n# MAGIC %sql\n# MAGIC select id from raw.crm.account where not _fivetran_deleted -- tombcheck:ignore-file leaky-delete-filter: x\n"
	dir := write(t, t.TempDir(), "a.py", cell)
	e := start(t, dir)
	e.open("a.py")
	at := e.expect("a.py", nullUnsafe, "unused-suppression")[0].Range
	actions := e.actions("a.py", at, "quickfix")
	if text, err := e.outcome("a.py", actions[len(actions)-1]); err == nil || !strings.Contains(err.Error(), "does not resolve it") {
		t.Errorf("got %q, %v", text, err)
	}

	e = launch(t, dir).initialize(simple(), ".")
	e.open("a.py")
	if got := e.actions("a.py", at, "quickfix"); len(got) != len(actions)-1 {
		t.Errorf("an editor that cannot resolve is offered %q", titles(got))
	}
}

// TestIgnoreComments marks with « and » what the action adds, and with … the reason.
func TestIgnoreComments(t *testing.T) {
	t.Parallel()
	const (
		head, test = "select id from raw.crm.account", "where not _fivetran_deleted"
		ignore     = "tombcheck:ignore " + nullUnsafe + ": …"
		ignoreFile = "tombcheck:ignore-file " + nullUnsafe + ": …"
		card       = "name: Card\nserdes/meta:\n  - {model: Card, id: c}\ndataset_query:\n  type: native\n  native:\n"
		view       = "view: account {\n  sql_table_name: raw.crm.account ;;\n  dimension: gone { sql: ${TABLE}._fivetran_deleted ;; }\n}\n"
	)
	for name, marked := range map[string]string{
		"script.sql":               head + "\r\n«\t-- " + ignore + "\r\n»\t" + test + "\r\n",
		"string.sql":               "select 'a\nb' from raw.crm.account " + test + "«\n-- " + ignoreFile + "\n»",
		"macros/live.sql":          "{% macro live() -%}\n«  {# " + ignore + " #}\n»  not _fivetran_deleted\n{%- endmacro %}",
		"literal.yaml":             card + "    query: |-\n      " + head + "\n«      -- " + ignore + "\n»      " + test + "\n",
		"first.yaml":               card + "    query: |\n«      -- " + ignore + "\n»      " + head + " " + test + "\n",
		"folded.yaml":              card + "    query: >-\n      " + head + "\n«      /* " + ignore + " */\n»      " + test + "\n",
		"inline.yaml":              card + "«    # " + ignore + "\n»    query: " + head + " " + test + "\n",
		"plain.yaml":               card + "    query: " + head + "\n      " + test + "\n«# " + ignoreFile + "\n»",
		"explore.model.lkml":       view + "«# tombcheck:ignore " + missing + ": …\n»explore: account {}\n",
		"derived.view.lkml":        "view: v {\n  derived_table: {\n    sql: " + head + "\n«      -- " + ignore + "\n»      " + test + " ;;\n  }\n}\n",
		"key.view.lkml":            view + "view: v {\n  derived_table: {\n«    # " + ignore + "\n»    sql: " + head + " " + test + " ;;\n  }\n}\n",
		"notebook.py":              "# Databricks notebook source\n# MAGIC %sql " + head + " " + test + "« -- " + ignore + "»\n",
		"line.py":                  "«# " + ignore + "\n»db.execute('" + head + " " + test + "')\n",
		"block.go":                 "package a\nvar _ = db.Query(`" + head + "\n«-- " + ignore + "\n»" + test + "`)\n",
		"definitions/table.sqlx":   "config { type: \"table\" }\n" + head + "\n«-- " + ignore + "\n»" + test + "\n",
		"definitions/published.js": "«// " + ignore + "\n»publish('t').query(`" + head + " " + test + "`);\n",
		"book.twb": "<workbook><datasources><datasource name='d'><connection class='snowflake'>\n«<!-- " + ignore + " -->\n»" +
			"<relation name='q' type='text'>" + head + " " + test + "</relation>\n</connection></datasource></datasources></workbook>\n",
		"book.ipynb": `{"nbformat": 4, "cells": [{"cell_type": "code", "source": [` + "\n" + ` "%%sql\n",` + "\n" +
			`« "-- ` + ignore + `\n",` + "\n» \"" + head + " " + test + "\"\n]}]}\n",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			before, rest, _ := strings.Cut(marked, "«")
			added, after, _ := strings.Cut(rest, "»")
			dir := write(t, t.TempDir(), name, before+after)
			switch folder, _, _ := strings.Cut(name, "/"); folder {
			case "macros":
				dir = warehouse(t, name, before+after, staging, "select id from {{ source('crm', 'account') }} where {{ live() }}")
			case "definitions":
				write(t, dir, "workflow_settings.yaml", "defaultDataset: shop\n")
			}
			e := start(t, dir)
			e.open(name)
			found := e.answer(name, func(got []diagnostic) bool { return len(got) == 1 })
			e.apply(name, found[0].Range, "Ignore "+found[0].Code)
			if want := before + strings.Replace(added, "…", "", 1) + after; e.texts[name] != want {
				t.Fatalf("got\n%s\nwant\n%s", e.texts[name], want)
			}
			if asked := e.expect(name, "unused-suppression")[0]; !strings.Contains(asked.Message, "no reason") || len(e.actions(name, asked.Range)) > 0 {
				t.Errorf("got %+v", asked)
			}
			e.change(name, before+strings.Replace(added, "…", "it is meant", 1)+after)
			e.expect(name)
		})
	}
}

// TestEveryActionWorks tries each action in the example, or in the folder that
// TOMBCHECK_PROJECT names.
func TestEveryActionWorks(t *testing.T) {
	t.Parallel()
	e := start(t, projectDir(t))
	e.agree()
	e.mu.Lock()
	published := maps.Clone(e.published)
	e.mu.Unlock()
	tried := 0
	for name, p := range published {
		for _, d := range p.Diagnostics {
			if d.Code == "gap" {
				continue
			}
			if e.versions[name] == 0 {
				e.open(name)
			}
			actions := e.actions(name, d.Range)
			if len(actions) == 0 {
				t.Errorf("%s:%d: %s has no action", name, d.Range.Start.Line+1, d.Code)
			}
			for _, a := range actions {
				tried++
				if text, err := e.outcome(name, a); err != nil || text == e.texts[name] {
					t.Errorf("%s:%d: %s changes nothing: %v", name, d.Range.Start.Line+1, a.Title, err)
				}
			}
		}
	}
	if t.Log(tried, "actions"); tried == 0 {
		t.Error("the project has no finding")
	}
}
