package embedded

import (
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/load/query"
	"github.com/tombcheck/tombcheck/internal/load/script"
	"github.com/tombcheck/tombcheck/internal/load/unit"
)

// frameViews returns a declaration of each name that a program gives to one of Spark's data frames.
// Such a name hides any table that has it too, and what was done to the frame is not known. A declaration
// holds for its whole file, so there is none for a name that one of the queries has used before.
func (r *reader) frameViews(queries []*candidate) (declarations []*unit.Unit) {
	methods := []string{"createOrReplaceTempView", "createTempView", "registerTempTable"}
	for i, t := range r.tokens {
		if t.kind != wordToken || !slices.Contains(methods, t.text) || r.at(i+1).text != "(" || r.at(i+2).kind != stringToken || r.at(i+3).text != ")" {
			continue
		}
		operand, _ := r.operand(i + 2)
		name, at := operand.text, query.Site(operand.text)
		usesNameBefore := func(c *candidate) bool {
			return query.Site(c.text).Start < at.Start && slices.Contains(strings.Fields(c.text.String), name.String)
		}
		if name.String == "" || script.WordLength(name.String) < len(name.String) || slices.ContainsFunc(queries, usesNameBefore) {
			continue
		}
		declarations = append(declarations, &unit.Unit{
			Kind: unit.Script, Name: r.stem, Location: at, InProgram: true,
			Variants: []unit.Variant{{SQL: query.Wrap("create temporary table ", name, ";", at)}},
		})
	}
	return declarations
}
