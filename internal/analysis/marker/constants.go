package marker

import (
	"slices"
	"strings"
	"time"

	"github.com/tombcheck/tombcheck/internal/analysis/logic"
	"github.com/tombcheck/tombcheck/internal/sql/plan"
	"github.com/tombcheck/tombcheck/lint/ast"
)

// constantsIn returns the constants in some filters. A column that is a condition by
// itself counts as compared with true.
func constantsIn(filters []filter) []plan.Constant { return appendConstants(nil, filters) }

func appendConstants(constants []plan.Constant, filters []filter) []plan.Constant {
	truth := plan.Constant{Kind: ast.Bool, Text: "true"}
	for _, f := range filters {
		if f.dated {
			continue
		}
		if inner, _ := f.cond.Unnegated(); inner.Op == plan.Ref && !slices.Contains(constants, truth) {
			constants = append(constants, truth)
		}
		f.cond.Walk(func(e *plan.Expr) bool {
			if e.Op == plan.Const && len(constants) < MaxCases && !slices.Contains(constants, e.Constant) {
				constants = append(constants, e.Constant)
			}
			return true
		})
	}
	return constants
}

func isValue(k plan.Constant) bool { return k.Kind != ast.Null }

func isBlank(k plan.Constant) bool { return k.Kind == ast.String && strings.TrimSpace(k.Text) == "" }

func isFlag(k plan.Constant) bool {
	_, ok := logic.SpellLike(true, k)
	return ok
}

// classOf returns the type of the constants that a column is compared with.
func classOf(compared []plan.Constant) logic.Class {
	class := logic.UnknownType
	for _, k := range compared {
		switch {
		case k.Kind == ast.Number:
			return logic.NumberType
		case k.Kind == ast.String && (isDate(k.Text) || isSentinel(k)):
			return logic.TimeType
		case k.Kind == ast.Bool:
			class = logic.BoolType
		case class == logic.UnknownType && isFlag(k):
			class = logic.TextType
		}
	}
	return class
}

func isDate(text string) bool {
	_, err := time.Parse(time.DateOnly, text[:min(len(text), len(time.DateOnly))])
	return err == nil
}

// isSentinel reports whether a constant is a time that stands for "never".
func isSentinel(k plan.Constant) bool { return isFarFuture(k) || isFarPast(k) }

func isFarPast(k plan.Constant) bool {
	return isPlainString(k) && startsWithAny(k.Text, "0000-", "0001-", "1753-01-01", "1900-01-01", "1970-01-01")
}

func isFarFuture(k plan.Constant) bool {
	return isPlainString(k) &&
		(startsWithAny(k.Text, "2099-", "2100-", "2999-", "3000-", "4712-", "9999", "infinity") || strings.HasSuffix(k.Text, "/9999"))
}

func isPlainString(k plan.Constant) bool {
	return k.Kind == ast.String && !strings.Contains(k.Text, "'")
}

func startsWithAny(text string, starts ...string) bool {
	return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(text, start) })
}
