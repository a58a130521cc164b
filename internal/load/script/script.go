// Package script renders SQL files that belong to no dbt project. Such a file can
// be a template for Airflow, Redash, Mode or a program of the team's own, which
// supplies its names when it runs.
package script

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/internal/load/query"
	"github.com/tombcheck/tombcheck/internal/load/unit"
	"github.com/tombcheck/tombcheck/internal/template/jinja"
	"github.com/tombcheck/tombcheck/lint/ast"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// A Renderer renders the scripts of one tree. It is safe for concurrent use.
type Renderer struct {
	Tree *source.Tree
	Vars map[string]any // what var() returns
}

// Render sets the variants and gaps of a unit from its file.
func (r Renderer) Render(ctx context.Context, u *unit.Unit) {
	r.RenderText(ctx, u, withReportParameters(source.Whole(u.Location.File)))
}

// RenderText sets the variants and gaps of a unit whose template is part of a file.
func (r Renderer) RenderText(ctx context.Context, u *unit.Unit, text source.Text) {
	s := surveyTags(text.String)
	// In Jinja, brackets around a tag can be those of a nested array.
	if len(s.parameters) > 0 && !s.statements && strings.Contains(text.String, "[[") {
		text = query.WithoutOptionalClauses(text)
		s = surveyTags(text.String)
	}
	switch {
	case s.liquid:
		renderLiquid(u, text)
	case s.statements || s.expressions:
		r.renderJinja(ctx, u, text, s)
	case len(s.parameters) > 0:
		u.Variants = []unit.Variant{{SQL: withHoles(text, s.parameters)}}
	default:
		u.Variants = []unit.Variant{{SQL: withHoles(text, s.fields)}}
	}
}

func (r Renderer) renderJinja(ctx context.Context, u *unit.Unit, text source.Text, s survey) {
	template, err := jinja.Parse(text, jinja.Options{})
	if err != nil && len(s.parameters) > 0 {
		template, err = jinja.Parse(withHoles(text, slices.DeleteFunc(s.parameters, func(tag ast.Span) bool {
			return isJinja(text.Slice(tag.Start, tag.End))
		})), jinja.Options{})
	}
	if err == nil {
		r.explore(ctx, u, template)
	} else if e, ok := errors.AsType[*jinja.Error](err); ok {
		u.Gaps = []facts.Gap{gap(e)}
	}
	// Tags that are all in strings may be data, such as the text of an email.
	if len(u.Variants) == 0 && !s.certain {
		u.Variants, u.Gaps = []unit.Variant{{SQL: text}}, nil
	}
}

func isJinja(tag source.Text) bool {
	_, err := jinja.Parse(tag, jinja.Options{})
	return err == nil
}

func (r Renderer) explore(ctx context.Context, u *unit.Unit, template *jinja.Template) {
	result := jinja.Explore(ctx, func(run *jinja.Run) (unit.Variant, error) {
		h := &host{Renderer: r, Nearby: jinja.Nearby{Tree: r.Tree, From: u.Location.Path()}, unit: u}
		sql, err := run.Render(template, h)
		return unit.Variant{SQL: sql, Incremental: h.incremental}, err
	}, func(a, b unit.Variant) bool { return a.SQL.String == b.SQL.String })
	u.Variants, u.Gaps = result.Variants, result.Unexplored
	for _, err := range result.Errors {
		u.Gaps = append(u.Gaps, gap(err))
	}
}

func gap(err *jinja.Error) facts.Gap { return facts.Gap{Location: err.Site(), Reason: err.Reason} }
