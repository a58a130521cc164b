package bind

import (
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/sql/plan"
	"github.com/tombcheck/tombcheck/lint/ast"
)

// operands returns the folded words after a command's verb, without quotes or commas.
// It returns nil for any other statement. Parsers keep no more of a command than its verb.
func (j *job) operands(verb string) []string {
	if command, ok := j.stmt.(*ast.Command); !ok || command.Verb != verb {
		return nil
	}
	sql, span := j.plan.SQL.String, j.plan.Span
	if span.Start < 0 || span.Start > span.End || span.End > len(sql) {
		return nil // the tree can come from anyone's parser
	}
	text := fold(sql[span.Start:span.End])
	text = withoutPunctuation.Replace(text)
	return strings.Fields(strings.TrimPrefix(text, verb))
}

// dotted returns the name that a word such as db.schema.table spells.
func dotted(word string) (name ast.Name) {
	for part := range strings.SplitSeq(word, ".") {
		name.Parts = append(name.Parts, ast.Ident{Name: part})
	}
	return name
}

// use returns the place in which names are looked up after a statement, which is
// the one before it unless that is a USE.
func (j *job) use(before plan.Place) plan.Place {
	words := j.operands("use")
	if len(words) == 0 || slices.Contains([]string{"role", "warehouse", "secondary"}, words[0]) {
		return before
	}
	target, dialect := words[len(words)-1], j.plan.Unit.Dialect
	if len(words) > 2 || hasHole(target) || strings.ContainsAny(target, "$&:('") {
		return plan.Place{} // a variable
	}
	if database, schema, both := strings.Cut(target, "."); both {
		return plan.Place{Database: database, Schema: schema}
	}
	switch {
	case words[0] == "schema" || dialect == ast.MySQL || dialect == ast.Trino || dialect == ast.Databricks && words[0] != "catalog":
		return plan.Place{Database: before.Database, Schema: target}
	case dialect == ast.Snowflake || dialect == ast.TSQL || dialect == ast.Databricks:
		return plan.Place{Database: target}
	}
	return plan.Place{} // it could be either
}

// dropped returns the tables of a DROP TABLE.
func (j *job) dropped() (names []ast.Name) {
	if words := j.operands("drop"); len(words) > 1 && words[0] == "table" {
		for _, word := range words[1:] {
			if !slices.Contains([]string{"if", "exists", "cascade", "restrict"}, word) {
				names = append(names, dotted(word))
			}
		}
	}
	return names
}

var withoutPunctuation = strings.NewReplacer(`"`, "", "`", "", "[", "", "]", "", ",", " ", ";", " ")
