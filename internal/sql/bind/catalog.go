package bind

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/tombcheck/tombcheck/internal/load/unit"
	"github.com/tombcheck/tombcheck/internal/sql/plan"
	"github.com/tombcheck/tombcheck/lint/ast"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// fold returns a name in the form in which names are compared.
func fold(name string) string { return strings.ToLower(name) }

// A tableName is a folded warehouse name. An empty part is unknown.
type tableName struct{ database, schema, table string }

func nameOf(name ast.Name) tableName {
	part := func(fromEnd int) string {
		if i := len(name.Parts) - fromEnd; i >= 0 && !hasHole(name.Parts[i].Name) {
			return fold(name.Parts[i].Name)
		}
		return ""
	}
	// BigQuery has an information schema in each dataset and region of a project.
	if part(2) == "information_schema" && part(3) != "" && part(4) != "" {
		return tableName{part(4) + "." + part(3), part(2), part(1)}
	}
	if part(3) == unit.RefDatabase { // a name made from a model's, as in {{ this }}_backup
		return tableName{table: part(1)}
	}
	return tableName{part(3), part(2), part(1)}
}

// nameIn returns a statement's name for a table, with the parts that it leaves to USE.
func nameIn(s *plan.Statement, name ast.Name) tableName {
	n := nameOf(withSettings(*s.SQL, name))
	if len(name.Parts) == 1 {
		n.schema = s.Place.Schema
	}
	if len(name.Parts) <= 2 {
		n.database = s.Place.Database
	}
	return n
}

func nameOfTable(t *unit.Table) tableName {
	return tableName{fold(t.Database), fold(t.Schema), fold(t.Identifier)}
}

// agrees reports whether two names of one table name could mean the same table.
func (n tableName) agrees(m tableName) bool {
	same := func(a, b string) bool { return a == "" || b == "" || a == b }
	return same(n.database, m.database) && same(n.schema, m.schema)
}

func (n tableName) knownParts() int {
	return min(len(n.database), 1) + min(len(n.schema), 1)
}

// hasHole is asked of every name, and a search for one byte is far the quicker.
func hasHole(s string) bool {
	return strings.IndexByte(s, ast.HoleMark[0]) >= 0 && strings.Contains(s, ast.HoleMark)
}

// A catalog gives each table one identity, whatever it is called.
type catalog struct {
	all    []*plan.Table
	byDecl map[*unit.Table]*plan.Table
	byName map[string][]*plan.Table // by their last part
	// bySchema finds them by their last two parts, for warehouses with a schema for each tenant.
	bySchema map[tableName][]*plan.Table
	schemas  schemaIndex
	// resolved remembers what each name was taken to mean.
	resolved map[tableName]*plan.Table
	// temporary holds, by name, the tables that are visible in their own file only.
	temporary map[*facts.File]map[string]*temporaries
	// namesakes holds the tables that one resolved name means in different folders.
	namesakes map[*plan.Table]*namesakes
	// listings holds the entries of a warehouse catalog that were merged into a table, and
	// inDDL the tables whose declarations DDL has changed or copied.
	listings map[*plan.Table][]*unit.Table
	inDDL    map[*plan.Table]bool
	// late holds the tables that are first named while statements are bound, in parallel.
	late      map[tableName]*plan.Table
	resolving sync.Mutex
}

func newCatalog(tables []*unit.Table) *catalog {
	c := &catalog{
		byDecl:    make(map[*unit.Table]*plan.Table, len(tables)),
		byName:    make(map[string][]*plan.Table, len(tables)),
		bySchema:  make(map[tableName][]*plan.Table, len(tables)),
		resolved:  map[tableName]*plan.Table{},
		temporary: map[*facts.File]map[string]*temporaries{},
		namesakes: map[*plan.Table]*namesakes{},
		listings:  map[*plan.Table][]*unit.Table{},
		inDDL:     map[*plan.Table]bool{},
		late:      map[tableName]*plan.Table{},
	}
	var own []*plan.Table
	var listings []*unit.Table
	for _, t := range tables {
		if t.Kind == unit.External && t.Complete {
			listings = append(listings, t)
			continue
		}
		own = append(own, c.declared(t))
	}
	if len(listings) > 0 {
		c.mergeListings(listings, byProjectName(own))
	}
	return c
}

// mergeListings adds the tables of a warehouse catalog to the tables that they describe.
func (c *catalog) mergeListings(listings []*unit.Table, byProjectName map[string][]*plan.Table) {
	owners := make([][]*plan.Table, len(listings))
	claims := map[*plan.Table]int{}
	for i, listing := range listings {
		if owners[i] = c.candidates(nameOfTable(listing)); len(owners[i]) == 0 {
			owners[i] = byProjectName[fold(listing.Name)]
		}
		for _, t := range owners[i] {
			claims[t]++
		}
	}
	for i, listing := range listings {
		merged := false
		for _, t := range owners[i] {
			if claims[t] == 1 {
				setColumns(t, listing.Columns)
				c.listings[t], merged = append(c.listings[t], listing), true
			}
		}
		if !merged {
			c.declared(listing)
		}
	}
}

// setColumns makes columns a table's whole list, and keeps what its
// documentation says of each.
func setColumns(t *plan.Table, columns []unit.Column) {
	columns = slices.Clone(columns)
	for i := range columns {
		c := &columns[i]
		if documented := t.Declared(c.Name); documented != nil {
			c.Tests, c.Tag, c.NotNull = documented.Tests, documented.Tag, c.NotNull || documented.NotNull
			c.Location, c.Description = documented.Location, cmp.Or(documented.Description, c.Description)
		}
	}
	t.Columns, t.Complete = columns, true
}

// declared returns the table of a declaration.
func (c *catalog) declared(decl *unit.Table) *plan.Table {
	t, ok := c.byDecl[decl]
	if !ok {
		t = &plan.Table{Table: *decl}
		c.byDecl[decl], c.all = t, append(c.all, t)
		c.index(t)
		for _, parent := range decl.Parents {
			t.Inputs = append(t.Inputs, c.declared(parent))
		}
	}
	return t
}

func (c *catalog) addNamed(name tableName) *plan.Table {
	c.all = append(c.all, newNamed(name))
	return c.all[len(c.all)-1]
}

func newNamed(name tableName) *plan.Table {
	t := &plan.Table{Table: unit.Table{Database: name.database, Schema: name.schema, Identifier: name.table}}
	t.Name = t.QualifiedName()
	if strings.Contains(name.table, settingOpener) {
		t.Spelling = []ast.Ident{{Name: ast.HoleMark}} // no SQL can be written for it
	}
	return t
}

func (c *catalog) index(t *plan.Table) {
	if name := fold(t.Identifier); name != "" {
		key := tableName{schema: fold(t.Schema), table: name}
		c.byName[name], c.bySchema[key] = append(c.byName[name], t), append(c.bySchema[key], t)
	}
}

// candidates returns the tables that a name could mean: those of exactly that
// name if it has a schema and there are any, and otherwise all that agree with it.
func (c *catalog) candidates(name tableName) []*plan.Table {
	var exact, agreeing []*plan.Table
	namesakes := c.byName[name.table]
	if name.schema != "" {
		namesakes = slices.Concat(c.bySchema[tableName{schema: name.schema, table: name.table}], c.bySchema[tableName{table: name.table}])
	}
	for _, t := range namesakes {
		switch other := nameOfTable(&t.Table); {
		case other == name && name.schema != "":
			exact = append(exact, t)
		case other.agrees(name):
			agreeing = append(agreeing, t)
		}
	}
	if len(exact) > 0 {
		return exact
	}
	return agreeing
}

// settle decides what each name means. Fuller names go first, so that a bare
// name finds every table that it could mean, whatever the order of the files.
func (c *catalog) settle(names []tableName) {
	slices.SortStableFunc(names, func(a, b tableName) int { return b.knownParts() - a.knownParts() })
	claims := map[*plan.Table][]tableName{}
	for _, name := range names {
		if _, done := c.resolved[name]; done {
			continue
		}
		c.resolved[name] = nil
		if found := c.candidates(name); len(found) == 1 {
			claims[found[0]] = append(claims[found[0]], name)
		} else {
			c.resolved[name] = c.addNamed(name)
			if len(found) == 0 {
				c.index(c.resolved[name])
			}
		}
	}
	for _, name := range names {
		if c.resolved[name] == nil {
			c.resolved[name] = c.claim(name, claims)
		}
	}
}

// setApart settles that a name means a table outside dbt's models.
func (c *catalog) setApart(name tableName) {
	if c.resolved[name] != nil {
		return
	}
	if found := slices.DeleteFunc(c.candidates(name), func(t *plan.Table) bool { return t.Kind == unit.Built }); len(found) == 1 {
		c.resolved[name] = found[0]
	} else {
		c.resolved[name] = c.addNamed(name)
	}
}

// claim returns the one table that a name agrees with, unless a name that cannot
// be the same table agrees with it too: a model of unknown schema is not both
// raw.orders and mart.orders.
func (c *catalog) claim(name tableName, claims map[*plan.Table][]tableName) *plan.Table {
	if found := c.candidates(name); len(found) == 1 {
		contested := slices.ContainsFunc(claims[found[0]], func(rival tableName) bool { return !rival.agrees(name) })
		if !contested || nameOfTable(&found[0].Table) == name {
			return found[0]
		}
	}
	return c.addNamed(name)
}

// special returns the table that a name means in one statement only: a dbt
// reference, or a temporary table of its file.
func (c *catalog) special(s *plan.Statement, name ast.Name) *plan.Table {
	if decl := referent(s, name); decl != nil {
		return c.declared(decl)
	}
	return c.temporaryAt(s, name)
}

// referent returns the table that a ref, a source or the like was rendered as a name for.
func referent(s *plan.Statement, name ast.Name) *unit.Table {
	if len(s.Variant.Refs) == 0 {
		return nil
	}
	key := make([]byte, 0, 128) // it stays on the stack
	for i, part := range name.Parts {
		if i > 0 {
			key = append(key, '.')
		}
		key = append(key, part.Name...)
	}
	// The keys are folded, and so are most names as they are rendered.
	if t := s.Variant.Refs[string(key)]; t != nil {
		return t
	}
	return s.Variant.Refs[fold(string(key))]
}

// find returns the table that a statement means by a name, or nil if that is not settled.
func (c *catalog) find(s *plan.Statement, name ast.Name) *plan.Table {
	if t := c.special(s, name); t != nil {
		return t
	}
	return c.nearest(s, c.resolved[c.schemas.qualify(s, name)])
}

// nearest returns the table that a statement means among t and its namesakes.
func (c *catalog) nearest(s *plan.Statement, t *plan.Table) *plan.Table {
	if n := c.namesakes[t]; n != nil {
		return n.nearest(s)
	}
	return t
}

// named is like find, but declares the table if need be.
func (c *catalog) named(s *plan.Statement, name ast.Name) *plan.Table {
	if t := c.find(s, name); t != nil {
		return t
	}
	key := c.schemas.qualify(s, name)
	if key.table == "" {
		c.all = append(c.all, unresolved())
		return c.all[len(c.all)-1]
	}
	c.settle([]tableName{key})
	return c.nearest(s, c.resolved[key])
}

// namedInDDL is like named, for a statement that changes or copies the table's declaration.
func (c *catalog) namedInDDL(s *plan.Statement, name ast.Name) *plan.Table {
	t := c.named(s, name)
	c.inDDL[t] = true
	return t
}

// resolve is like named, but is safe for concurrent use: a table that it has to make
// changes the meaning of no other name.
func (c *catalog) resolve(s *plan.Statement, name ast.Name) *plan.Table {
	c.resolving.Lock()
	defer c.resolving.Unlock()
	if t := c.find(s, name); t != nil {
		return t
	}
	key := c.schemas.qualify(s, name)
	if key.table == "" {
		return unresolved()
	}
	if found := c.candidates(key); len(found) == 1 {
		return c.nearest(s, found[0])
	}
	if c.late[key] == nil {
		c.late[key] = newNamed(key)
	}
	return c.late[key]
}

// feedOf returns the change feed of a table. Like resolve, it is safe for concurrent use.
func (c *catalog) feedOf(table string) *plan.Table {
	c.resolving.Lock()
	defer c.resolving.Unlock()
	key := tableName{table: "table_changes('" + table + "')"}
	if c.late[key] == nil {
		c.late[key] = &plan.Table{Table: unit.Table{Name: key.table}, Temporary: true}
	}
	return c.late[key]
}

func unresolved() *plan.Table {
	return &plan.Table{Table: unit.Table{Name: "an unknown table"}, Unresolved: true}
}
