package marker

import (
	"cmp"
	"slices"

	"github.com/tombcheck/tombcheck/internal/analysis/logic"
	"github.com/tombcheck/tombcheck/internal/analysis/naming"
	"github.com/tombcheck/tombcheck/internal/sql/plan"
)

// findPeriod recognises a hand-made type 2 dimension. A period of validity alone could be
// a coupon's, so it takes a current-row flag too.
func (s *search) findPeriod() {
	for _, c := range s.candidates {
		if c.sense == naming.Active && c.name.Others == "" && s.picksVersionsBy(c) {
			c.sense, c.name.Sense = naming.Version, naming.Version
		}
	}
	hasDates := len(s.validity()) > 0
	for _, c := range s.candidates {
		c.period = hasDates && c.name.Sense == naming.Version && c.name.Inverted && (isLoaded(s.table) || len(c.filters) > 0)
		c.closes = c.name.Sense == naming.Version && c.name.Time && len(c.filters) > 0 && s.hasStart() && naming.MayKeepVersions(s.relation)
	}
}

// picksVersionsBy reports whether a flag such as is_active is the one for the current row: the table is a
// dimension or a history with a period of validity, and queries filter on the flag and on no other sign of a version.
func (s *search) picksVersionsBy(flag *candidate) bool {
	hasEnd := false
	for _, c := range s.candidates {
		if c.name.Sense == naming.Version && (!c.name.Time || len(c.filters) > 0) {
			return false
		}
		hasEnd = hasEnd || c.name.Sense == naming.Version
	}
	return hasEnd && len(flag.filters) > 0 && s.hasStart() && naming.MayKeepVersions(s.relation)
}

// validity returns the table's columns that date a version.
func (s *search) validity() (columns []string) {
	if !slices.ContainsFunc(s.candidates, func(c *candidate) bool { return c.name.Sense == naming.Version }) {
		return nil
	}
	for column := range s.columns {
		if name, _ := naming.Marker(column); name.Time && (name.Sense == naming.Version || name.Sense == naming.VersionStart) && !s.isTaken(subject{column: column}) {
			columns = append(columns, column)
		}
	}
	slices.Sort(columns)
	return columns
}

// endOfPeriodIn returns the end of a period of validity, if a condition wants it to lie beyond a time that is
// neither a constant nor the row's own, as `sold_on between valid_from and valid_to` and `valid_to > now()` do.
// If another condition also keeps it before some time, the query is about rows that expire.
func endOfPeriodIn(cond *plan.Expr, all []*plan.Expr) (end *plan.Expr) {
	cond.Walk(func(e *plan.Expr) bool {
		if e.Op == plan.Between || e.IsBound() {
			time, limit := e.Args[0].Uncast(), namedEnd(e.Args[len(e.Args)-1])
			if limit != nil && time.Op != plan.Const && !slices.ContainsFunc(limit.Targets, time.Reads) {
				end = cmp.Or(end, limit)
			}
		}
		return e.Op == plan.Or
	})
	limitsEnd := func(other *plan.Expr) bool {
		return other.IsBound() && other.Args[0].Uncast().Name == end.Name && slices.Equal(other.Args[0].Uncast().Targets, end.Targets)
	}
	if end == nil || slices.ContainsFunc(all, limitsEnd) {
		return nil
	}
	return end
}

// namedEnd returns the column in a value that is named for the end of a period of validity, or nil.
func namedEnd(value *plan.Expr) (end *plan.Expr) {
	value.Walk(func(e *plan.Expr) bool {
		if e.Op == plan.Ref && end == nil {
			if name, _ := naming.Marker(e.Name); name.Time && name.Sense == naming.Version {
				end = e
			}
		}
		return true
	})
	return end
}

func (c *candidate) isDated() bool {
	return slices.ContainsFunc(c.filters, func(f filter) bool { return f.dated })
}

// isOpenEnded reports whether queries compare a column with other times, and none shows what it holds on current rows.
func (c *candidate) isOpenEnded(compared []plan.Constant) bool {
	asksForNull := func(f filter) bool { return !f.dated && f.keeps(logic.Null()) }
	return c.isDated() && !slices.ContainsFunc(compared, isSentinel) && !slices.ContainsFunc(c.filters, asksForNull)
}

// hasStart reports whether the table has a column for when a version began. With an end alone, rows merely expire.
func (s *search) hasStart() bool {
	for column := range s.columns {
		if name, _ := naming.Marker(column); name.Sense == naming.VersionStart {
			return true
		}
	}
	return false
}
