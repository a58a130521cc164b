package marker

import (
	"slices"

	"github.com/tombcheck/tombcheck/internal/analysis/logic"
	"github.com/tombcheck/tombcheck/internal/analysis/naming"
	"github.com/tombcheck/tombcheck/internal/engine/ordered"
	"github.com/tombcheck/tombcheck/internal/sql/function"
	"github.com/tombcheck/tombcheck/internal/sql/plan"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// listComputed collects the columns that a model works out itself, and leaves to its
// readers to filter on. What it copies has the marker of the table that it came from.
func (s *search) listComputed() {
	for _, w := range s.table.Writers {
		if w.Verb != plan.Define || w.Rel == nil {
			continue
		}
		// Few queries read such a table, and without one no flag can find a deletion.
		var scans []*plan.Scan
		if slices.ContainsFunc(w.Scans, func(scan *plan.Scan) bool { return naming.MayListDeletions(scan.Table.Identifier) }) {
			scans = w.Scans
		}
		for i, f := range w.Rel.Output().Fields {
			computed := func() proof {
				return proof{facts.Proven, w.SQL.Site(w.Rel.Output().Field(i).Span), "the model computes it here"}
			}
			if onLive, ok := findsDeletion(f.Column, scans); ok && s.varies(f.Column) && !IsName(f.Name) {
				s.columns[f.Name] = computed()
				c := s.consider(subject{column: f.Name}, computed())
				c.fromDeletions, c.sense, c.name = true, naming.Deleted, naming.MarkerName{Sense: naming.Deleted, Flag: true, Inverted: onLive}
				continue
			}
			name, telling := naming.Marker(f.Name)
			// The dates of a history are often plain copies.
			if telling && (name.Sense == naming.VersionStart || s.varies(f.Column) || s.isSetLater(w, f.Name)) {
				s.columns[f.Name] = computed()
				if name.Sense == naming.Version && name.Inverted && name.Others == "" && isRanking(f.Column, 0) {
					s.consider(subject{column: f.Name}, s.columns[f.Name]).ranked = true
				}
			}
		}
	}
}

// varies reports whether a column is computed, and can differ among the rows that are output.
func (s *search) varies(c *plan.Column) (varies bool) {
	var constants []plan.Constant
	filtered := false
	plan.EachCopied(c, func(c *plan.Column, _ bool) {
		e, isPart := c.Expr, false
		for e != nil && (keepsValue(e) || e.Op == plan.Part) {
			e, isPart = e.Args[0], isPart || e.Op == plan.Part
		}
		switch filtered = filtered || s.survey.filteredInOwnQuery[c]; {
		case e == nil, e.Op == plan.Aggregate && function.Is(e.Name, function.Total):
		case e.Op == plan.Const:
			constants = append(constants, e.Constant)
		case e.Op == plan.Ref && (!isPart || e.Column.Root().Table != nil):
			varies = varies || s.varies(e.Column)
		default:
			varies = true
		}
	})
	return !filtered && (varies || len(ordered.Distinct(constants)) > 1)
}

// isRanking reports whether a column is worked out from the order of rows.
func isRanking(c *plan.Column, depth int) (ranking bool) {
	const deepest = 3
	plan.EachCopied(c, func(c *plan.Column, _ bool) {
		ranking = ranking || c.Expr.Has(func(e *plan.Expr) bool {
			return e.Window != nil && len(e.Window.Partition) > 0 || e.Op == plan.Ref && depth < deepest && isRanking(e.Column, depth+1)
		})
	})
	return ranking
}

// isSetLater reports whether a hook may change a column that readers filter on. A history
// often loads each row as current, and then closes the older ones.
func (s *search) isSetLater(w *plan.Statement, column string) bool {
	u := s.survey.uses[s.table][subject{column: column}]
	return u != nil && len(u.filters) > 0 && (w.UnreadHook || slices.ContainsFunc(w.PostHooks, func(hook *plan.Statement) bool {
		return hook.Verb == plan.Update && hook.Rel != nil && hook.Rel.Output().Known(column) != nil
	}))
}

// findsDeletion reports whether a flag only says if a row has a match in a table that is named for
// the deletions of another that is read, and if so its value on the rows that have none.
func findsDeletion(flag *plan.Column, scans []*plan.Scan) (onLive, ok bool) {
	if len(scans) == 0 {
		return false, false
	}
	e := flag.Root().Expr
	if e == nil || e.Op != plan.Same && e.Op != plan.Not && e.Op != plan.Exists && e.Op != plan.InRows && e.Op != plan.Case {
		return false, false
	}
	isDeletions := func(rel plan.Rel) bool {
		scan := plan.ScanOf(rel)
		return scan != nil && slices.ContainsFunc(scans, func(other *plan.Scan) bool {
			return other.Table != scan.Table && naming.ListsDeletionsOf(scan.Table.Identifier, other.Table.Identifier)
		})
	}
	valueIf := func(matched bool) logic.Value {
		ev := logic.Evaluator{
			Column: func(ref *plan.Expr) logic.Value {
				if len(ref.Targets) != 1 || !isDeletions(ref.Targets[0].Rel) {
					return logic.Any()
				}
				return either(matched, logic.Any().NotNull(), logic.Null())
			},
			Subquery: func(e *plan.Expr) logic.Value {
				return either(isDeletions(e.Sub.Rel), logic.Bool(matched), logic.Value{})
			},
		}
		return ev.Eval(e).Truth()
	}
	live := valueIf(false)
	return live.MayHold(), live == logic.Bool(live.MayHold()) && valueIf(true) == logic.Bool(!live.MayHold())
}
