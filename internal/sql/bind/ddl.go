package bind

import (
	"maps"
	"slices"

	"github.com/tombcheck/tombcheck/internal/load/unit"
	"github.com/tombcheck/tombcheck/internal/sql/plan"
	"github.com/tombcheck/tombcheck/lint/ast"
)

func (b *binder) create(j *job) {
	s := j.plan
	define := func(name ast.Name) *plan.Table {
		t := b.catalog.named(s, name)
		if !t.Location.IsValid() && !j.superseded {
			t.Location = s.SQL.Site(name.Span)
		}
		s.Verb, s.Target = plan.Define, t
		return t
	}
	switch stmt := j.stmt.(type) {
	case *ast.CreateTable:
		if stmt.As != nil || stmt.Clone != nil {
			define(stmt.Name)
		} else if !j.undoes {
			b.createTable(s, stmt)
		}
	case *ast.CreateView:
		if t := define(stmt.Name); !j.superseded {
			t.View = !stmt.Materialized
		}
	case *ast.Query:
		if name, _ := created(stmt); len(name.Parts) > 0 && s.Target == nil {
			define(name)
		}
	case *ast.Insert:
		s.Verb, s.Target = plan.Write, b.catalog.named(s, stmt.Table)
	case *ast.Merge:
		s.Verb, s.Target = plan.Write, b.catalog.named(s, stmt.Table.Name)
	}
}

func (b *binder) createTable(s *plan.Statement, stmt *ast.CreateTable) {
	t := b.catalog.namedInDDL(s, stmt.Name)
	var columns []unit.Column
	var key []string
	complete := len(stmt.Columns) > 0
	if stmt.Like != nil {
		like := b.catalog.namedInDDL(s, *stmt.Like)
		columns, complete = slices.Clone(like.Columns), like.Complete
	}
	for _, def := range stmt.Columns {
		complete = complete && !hasHole(def.Name.Name)
		columns = append(columns, declaredColumn(s, def))
		if def.PrimaryKey {
			key = append(key, fold(def.Name.Name))
		}
	}
	if len(key) > 0 {
		t.Key = key
	}
	if !t.Location.IsValid() {
		t.Location = s.SQL.Site(stmt.Name.Span)
	}
	if t.Spelling == nil {
		t.Spelling = stmt.Name.Parts
	}
	if complete {
		t.DDL = s.SQL.Site(stmt.Name.Span)
		setColumns(t, columns)
		return
	}
	t.Columns = append(slices.Clip(t.Columns), columns...)
}

func declaredColumn(s *plan.Statement, def ast.ColumnDef) unit.Column {
	c := unit.Column{
		Name: def.Name.Name, Quoted: def.Name.Quoted, Type: def.Type,
		NotNull: def.NotNull || def.PrimaryKey, Location: s.SQL.Site(def.Name.Span),
	}
	readOptions(&c, s, def)
	return c
}

func (b *binder) alter(s *plan.Statement, stmt *ast.AlterTable) {
	t := b.catalog.namedInDDL(s, stmt.Name)
	t.Columns = slices.Clone(t.Columns) // the declaration belongs to the loader
	if key := addedKey(stmt); len(key) > 0 {
		t.Key = key
	}
	for _, action := range stmt.Actions {
		column := t.Declared(action.Column.Name.Name)
		noteFormerName(t, action)
		switch {
		case action.Verb == ast.RenameTable:
			if renamed := b.catalog.namedInDDL(s, sibling(stmt.Name, action.NewName)); renamed != t {
				renamed.Columns, renamed.Complete, renamed.Key = slices.Clone(t.Columns), t.Complete, t.Key
				renamed.DDL, t.DDL = t.DDL, renamed.DDL
				renamed.Spelling, renamed.Former = sibling(stmt.Name, action.NewName).Parts, maps.Clone(t.Former)
			}
		case column == nil:
			if action.Verb == ast.AddColumn {
				t.Columns = append(t.Columns, declaredColumn(s, action.Column))
			}
		case action.Verb == ast.DropColumn:
			name := column.Name
			if slices.Contains(t.Key, fold(name)) {
				t.Key = nil
			}
			t.Columns = slices.DeleteFunc(t.Columns, func(c unit.Column) bool { return c.Name == name })
		case action.Verb == ast.RenameColumn:
			if i := slices.Index(t.Key, fold(column.Name)); i >= 0 {
				t.Key = slices.Clone(t.Key)
				t.Key[i] = fold(action.NewName.Last())
			}
			column.Name, column.Location = action.NewName.Last(), s.SQL.Site(action.NewName.Span)
			column.Quoted = slices.ContainsFunc(action.NewName.Parts, func(part ast.Ident) bool { return part.Quoted })
		case action.Verb == ast.SetType:
			if column.Type = action.Column.Type; s.Unit.Dialect == ast.MySQL {
				column.Default = "" // it defines the column anew
			}
			readOptions(column, s, action.Column)
		case action.Verb == ast.SetNotNull || action.Verb == ast.DropNotNull:
			column.NotNull = action.Verb == ast.SetNotNull
		}
	}
	alterDefaults(t, s, stmt)
}

// noteFormerName keeps the names that a table's columns no longer have.
func noteFormerName(t *plan.Table, action ast.AlterAction) {
	name, newName := fold(action.Column.Name.Name), fold(action.NewName.Last())
	switch action.Verb {
	case ast.AddColumn:
		delete(t.Former, name)
	case ast.DropColumn, ast.RenameColumn:
		if t.Former == nil {
			t.Former = map[string]string{}
		}
		for earlier, later := range t.Former {
			if later == name {
				t.Former[earlier] = newName
			}
		}
		t.Former[name] = newName
		delete(t.Former, newName)
	}
}

// addedKey returns the columns of the primary key that a statement adds, if any.
func addedKey(stmt *ast.AlterTable) (key []string) {
	for _, action := range stmt.Actions {
		if name := fold(action.Column.Name.Name); action.Column.PrimaryKey && !slices.Contains(key, name) {
			key = append(key, name)
		}
	}
	return key
}

// sibling puts an unqualified new name in the schema of the old one.
func sibling(old, renamed ast.Name) ast.Name {
	if len(renamed.Parts) == 1 && len(old.Parts) > 1 {
		renamed.Parts = slices.Concat(old.Parts[:len(old.Parts)-1], renamed.Parts)
	}
	return renamed
}
