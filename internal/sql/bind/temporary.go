package bind

import (
	"slices"
	"sort"

	"github.com/tombcheck/tombcheck/internal/load/unit"
	"github.com/tombcheck/tombcheck/internal/sql/plan"
	"github.com/tombcheck/tombcheck/lint/ast"
)

// temporaries are the tables that a file makes under one name, one after the other.
type temporaries struct {
	tables []*plan.Table
	// namesakes are the schemas of other tables of that name, which the statements that make them read.
	namesakes []string
	// created holds, for each variant of the file, the statement that makes each table.
	created map[*unit.Variant][]creation
	// createdAt holds the offsets of all those statements in the file.
	createdAt []int
	// bare is set if they are in no schema, as Spark's temporary views are.
	bare bool
	// frames holds the data frames of that name by their offsets, and frameAt the one that a name was found to mean.
	frames  map[int]*plan.Table
	frameAt map[nameSite]*plan.Table
}

// A nameSite is the offset of a name in some SQL.
type nameSite struct {
	in    *unit.Variant
	start int
}

type creation struct {
	// name is the offset of the table's name, and end that of the statement's end.
	name, end int
	// used is set once a later statement names the table.
	used bool
}

// temporariesOf returns the temporary tables that a name can mean in a statement's file, or nil.
// A copy is often named for its source, as in create temp table orders as select * from shop.orders.
func (c *catalog) temporariesOf(s *plan.Statement, name ast.Name) *temporaries {
	byName := c.temporary[s.Unit.Location.File]
	if byName == nil {
		return nil // as in most files, so the name need not be folded
	}
	all := byName[fold(name.Last())]
	if all == nil || len(name.Parts) < 2 {
		return all
	}
	if schema := schemaOf(name); slices.Contains(all.namesakes, schema) || all.bare && schema != "global_temp" && schema != "session" {
		return nil
	}
	return all
}

// declareTemporaries is like temporariesOf for a bare name, but never returns nil.
func (c *catalog) declareTemporaries(s *plan.Statement, name string) *temporaries {
	file := s.Unit.Location.File
	if c.temporary[file] == nil {
		c.temporary[file] = map[string]*temporaries{}
	}
	if c.temporary[file][name] == nil {
		c.temporary[file][name] = &temporaries{
			created: map[*unit.Variant][]creation{}, frames: map[int]*plan.Table{}, frameAt: map[nameSite]*plan.Table{},
		}
	}
	return c.temporary[file][name]
}

// schemaOf returns the part of a name before the table's own, folded, or "".
func schemaOf(name ast.Name) string {
	if len(name.Parts) < 2 {
		return ""
	}
	return fold(name.Parts[len(name.Parts)-2].Name)
}

// addTemporary declares a table that only the statement's file can see. It takes the place
// of an earlier one that has been used, unless the two may be the branches of an IF.
// named are all the tables that the statement names.
func (c *catalog) addTemporary(s *plan.Statement, name ast.Name, named []ast.Name) {
	all := c.declareTemporaries(s, fold(name.Last()))
	all.createdAt = append(all.createdAt, s.SQL.Site(name.Span).Start)
	all.bare = s.Unit.Dialect == ast.Databricks && len(name.Parts) == 1
	for _, other := range named {
		isSame := slices.EqualFunc(other.Parts, name.Parts, func(a, b ast.Ident) bool { return fold(a.Name) == fold(b.Name) })
		if schema := schemaOf(other); schema != "" && !isSame && fold(other.Last()) == fold(name.Last()) {
			all.namesakes = append(all.namesakes, schema)
		}
	}
	earlier := all.created[s.Variant]
	if len(earlier) > 0 && (!earlier[len(earlier)-1].used || mayKeepEarlier(s)) {
		return
	}
	if all.created[s.Variant] = append(earlier, creation{name: name.Start, end: s.Span.End}); len(earlier) == len(all.tables) {
		t := c.addNamed(nameIn(s, name))
		t.Temporary, all.tables = true, append(all.tables, t)
	}
}

// mayKeepEarlier reports whether an earlier table can outlast a statement that makes one of its name.
// T-SQL allows only one such statement in a procedure.
func mayKeepEarlier(s *plan.Statement) bool {
	return s.InBlock && s.Unit.Dialect != ast.TSQL || s.Span.End <= len(s.SQL.String) && readHeader(s.Text(s.Span)).ifNotExists
}

// useTemporary notes that a statement names a table, if that is a temporary one.
func (c *catalog) useTemporary(s *plan.Statement, name ast.Name) {
	c.useFrame(s, name)
	if all := c.temporariesOf(s, name); all != nil {
		if created := all.created[s.Variant]; len(created) > 0 {
			created[len(created)-1].used = true
		}
	}
}

// useFrame settles that a name means a data frame, if one has it and SQL has made no table of that name since.
func (c *catalog) useFrame(s *plan.Statement, name ast.Name) {
	if len(s.Unit.Frames) == 0 || len(name.Parts) != 1 {
		return
	}
	folded, at := fold(name.Last()), s.SQL.Site(name.Span).Start
	for _, frame := range slices.Backward(s.Unit.Frames) {
		if frame.Name != folded || frame.From > at {
			continue
		}
		all := c.declareTemporaries(s, folded)
		if slices.ContainsFunc(all.createdAt, func(created int) bool { return frame.At < created && created < at }) {
			return
		}
		if all.frames[frame.At] == nil {
			all.frames[frame.At] = c.addNamed(tableName{table: folded})
			all.frames[frame.At].Temporary = true
		}
		all.frameAt[nameSite{s.Variant, name.Start}] = all.frames[frame.At]
		return
	}
}

// temporaryAt returns the temporary table that a name means where it stands, or nil.
func (c *catalog) temporaryAt(s *plan.Statement, name ast.Name) *plan.Table {
	all := c.temporariesOf(s, name)
	if all == nil {
		return nil
	}
	if frame := all.frameAt[nameSite{s.Variant, name.Start}]; frame != nil || len(all.tables) == 0 {
		return frame
	}
	created, at := all.created[s.Variant], name.Start
	next := sort.Search(len(created), func(i int) bool { return created[i].end > at })
	if next < len(created) && created[next].name == at {
		return all.tables[next]
	}
	return all.tables[max(next-1, 0)]
}
