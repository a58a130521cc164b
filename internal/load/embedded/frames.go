package embedded

import (
	"slices"

	"github.com/tombcheck/tombcheck/internal/load/query"
	"github.com/tombcheck/tombcheck/internal/load/script"
	"github.com/tombcheck/tombcheck/internal/load/unit"
)

// frameViews returns a declaration of each name that a program gives to one of Spark's data frames.
// Such a name hides any table that has it too, and what was done to the frame is not known.
func (r *reader) frameViews() (declarations []*unit.Unit) {
	methods := []string{"createOrReplaceTempView", "createTempView", "registerTempTable"}
	for i, t := range r.tokens {
		if t.kind != wordToken || !slices.Contains(methods, t.text) || r.at(i+1).text != "(" || r.at(i+2).kind != stringToken {
			continue
		}
		if name, _ := r.operand(i + 2); name.text.String != "" && script.WordLength(name.text.String) == len(name.text.String) && r.at(i+3).text == ")" {
			at := query.Site(name.text)
			declarations = append(declarations, &unit.Unit{
				Kind: unit.Script, Name: r.stem, Location: at, InProgram: true,
				Variants: []unit.Variant{{SQL: query.Wrap("create temporary table ", name.text, ";", at)}},
			})
		}
	}
	return declarations
}
