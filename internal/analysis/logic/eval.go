package logic

import (
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/sql/function"
	"github.com/tombcheck/tombcheck/internal/sql/plan"
)

// An Evaluator evaluates expressions over one row.
type Evaluator struct {
	// Column returns the value of a reference that is not an alias.
	Column func(ref *plan.Expr) Value
	// Path has the keys that lead to the part of a struct whose value Column gives in
	// place of the struct's.
	Path []string
	// OneRowGroups evaluates an aggregate as if its group held this row alone. That
	// shows how a test treats the row, though not whether the row survives.
	OneRowGroups bool
	// Assumed, unless nil, gives the values of some expressions. They are recognised by the
	// columns that they read, for which Column must use [Value.AsColumn].
	Assumed Assumptions
	// Subquery, unless nil, returns the value of an EXISTS or an IN, or else the empty set.
	Subquery func(e *plan.Expr) Value

	aliases map[*plan.Column]Value
}

// Eval returns the values that e can have.
func (ev *Evaluator) Eval(e *plan.Expr) Value {
	if ev.Assumed != nil {
		return ev.assuming(e)
	}
	return ev.compute(e)
}

func (ev *Evaluator) compute(e *plan.Expr) Value {
	switch e.Op {
	case plan.Const:
		return Of(e.Constant)
	case plan.Ref:
		return ev.ref(e)
	case plan.And, plan.Or, plan.Not, plan.In, plan.Between:
		return ev.connective(e)
	case plan.Equal, plan.NotEqual, plan.Same, plan.Less, plan.LessOrEqual:
		return compare(e.Op, ev.Eval(e.Args[0]), ev.Eval(e.Args[1]))
	case plan.Case, plan.Coalesce, plan.NullIf:
		return ev.choice(e)
	case plan.Cast:
		return cast(ev.Eval(e.Args[0]), e.Name)
	case plan.Part:
		if v := ev.Eval(e.Args[0]); slices.Contains(ev.Path, e.Name) || v.IsNull() {
			return v
		}
	case plan.Func, plan.Match:
		return ev.function(e)
	case plan.Aggregate:
		return ev.aggregate(e)
	case plan.Exists, plan.InRows:
		return ev.subquery(e)
	}
	return Any()
}

func (ev *Evaluator) subquery(e *plan.Expr) Value {
	if ev.Subquery != nil {
		if v := ev.Subquery(e); !v.IsEmpty() {
			return v
		}
	}
	if e.Op == plan.Exists {
		return either()
	}
	if ev.Eval(e.Args[0]).IsNull() {
		return Null().Union(Bool(false)) // false if the subquery has no rows
	}
	return Any()
}

func (ev *Evaluator) ref(e *plan.Expr) Value {
	if !e.IsAlias() {
		return ev.Column(e)
	}
	v, ok := ev.aliases[e.Column]
	if !ok {
		if ev.aliases == nil {
			ev.aliases = map[*plan.Column]Value{}
		}
		v = ev.Eval(e.Column.Expr)
		ev.aliases[e.Column] = v
	}
	return v
}

func compare(op plan.Op, a, b Value) Value {
	switch op {
	case plan.Equal:
		return equal(a, b)
	case plan.NotEqual:
		return not(equal(a, b))
	case plan.Same:
		return same(a, b)
	}
	return less(a, b, op == plan.LessOrEqual)
}

func (ev *Evaluator) connective(e *plan.Expr) Value {
	result := ev.Eval(e.Args[0])
	switch first := result; e.Op {
	case plan.Not:
		return not(first)
	case plan.Between:
		return and(less(ev.Eval(e.Args[1]), first, true), less(first, ev.Eval(e.Args[2]), true))
	case plan.In:
		result = Bool(false)
		for _, arg := range e.Args[1:] {
			result = or(result, equal(first, ev.Eval(arg)))
		}
	case plan.And:
		for _, arg := range e.Args[1:] {
			result = and(result, ev.Eval(arg))
		}
	default:
		for _, arg := range e.Args[1:] {
			result = or(result, ev.Eval(arg))
		}
	}
	return result
}

func (ev *Evaluator) choice(e *plan.Expr) Value {
	var result Value
	args := e.Args
	switch e.Op {
	case plan.NullIf:
		v := ev.Eval(args[0])
		matches := equal(v, ev.Eval(args[1]))
		if matches.MayHold() {
			result = Null()
		}
		if matches.MayFail() {
			result = result.Union(v)
		}
		return result
	case plan.Coalesce:
		for ; len(args) > 1; args = args[1:] {
			v := ev.Eval(args[0])
			if result = result.Union(v.NotNull()); !v.MayBeNull() {
				return result
			}
		}
	default:
		for ; len(args) > 1; args = args[2:] {
			cond := ev.Eval(args[0])
			if cond.MayHold() {
				result = result.Union(ev.Eval(args[1]))
			}
			if !cond.MayFail() {
				return result
			}
		}
	}
	return result.Union(ev.Eval(args[0]))
}

// cast converts a value. A flag stays a flag in any type, since it equals every
// spelling of its truth value.
func cast(v Value, typ string) Value {
	class := ClassOf(typ)
	return v.each(func(v Value) Value {
		b, isFlag := v.flag()
		switch {
		case v.kinds == null, v.kinds == moment && class != BoolType, v.kinds == positive && class == NumberType:
			return v
		case class == BoolType && (isFlag || v.kinds == positive):
			return Bool(b || !isFlag)
		case class == TextType && v.kinds == text, class == NumberType && v.kinds == number && isFlag:
			return v
		case v.kinds == text && !isFlag && mayBeEnum(typ):
			return v
		case class != TimeType && (v.kinds == no || v.kinds == yes), class == TextType && isFlag:
			return v
		}
		return Any()
	})
}

// mayBeEnum reports whether a type's name is a team's own. appointment_state has "int" in it by chance.
func mayBeEnum(typ string) bool {
	isOwn := ClassOf(typ) == UnknownType || strings.ContainsAny(typ, `_"`) && !strings.HasPrefix(typ, "timestamp") && !strings.HasPrefix(typ, "pg_catalog.")
	return isOwn && !strings.ContainsAny(typ, "[<( ") && !strings.HasPrefix(typ, "json")
}

func (ev *Evaluator) function(e *plan.Expr) Value {
	if !e.Strict {
		return Any()
	}
	var last Value
	for _, arg := range e.Args {
		if last = ev.Eval(arg); last.IsNull() {
			return last
		}
	}
	if len(e.Args) == 1 && function.Is(e.Name, function.Tidies) {
		return last.each(func(v Value) Value { return applyToText(e.Name, v) })
	}
	// A time stays a time when it is truncated, shifted or put in another zone.
	if e.Op == plan.Func && last.IsMoment() && (strings.HasSuffix(e.Name, "_trunc") || e.Name == "convert_timezone") {
		return last
	}
	return Any()
}

func applyToText(name string, v Value) Value {
	switch {
	case v.kinds == other:
		return Except()
	case v.kinds != text:
		return v
	case name == "lower" || name == "lcase":
		return String(strings.ToLower(v.text))
	case name == "upper" || name == "ucase":
		return String(strings.ToUpper(v.text))
	case v.text != "" && strings.Trim(v.text, " ") == "":
		return String("").Union(Null()) // to Oracle, an empty string is NULL
	case name == "ltrim":
		return String(strings.TrimLeft(v.text, " "))
	case name == "rtrim":
		return String(strings.TrimRight(v.text, " "))
	}
	return String(strings.Trim(v.text, " "))
}

func (ev *Evaluator) aggregate(e *plan.Expr) Value {
	if len(e.Args) != 1 || e.Filter() != nil {
		return Any()
	}
	if ev.OneRowGroups && function.Is(e.Name, function.SameOnOneRow) {
		return ev.Eval(e.Args[0])
	}
	if e.Groups() && function.Is(e.Name, function.TrueIfAny) {
		if v := ev.Eval(e.Args[0]); v.kinds == yes || v.IsMoment() {
			return v
		}
	}
	return Any()
}

// A Class is a family of SQL types.
type Class uint8

// The classes.
const (
	UnknownType Class = iota
	BoolType
	NumberType
	TextType
	TimeType
)

// ClassOf returns the class of a type written in lower case.
func ClassOf(typ string) Class {
	has := func(words ...string) bool {
		for _, word := range words {
			if strings.Contains(typ, word) {
				return true
			}
		}
		return false
	}
	switch {
	case has("array", "struct", "[]", "interval"):
		return UnknownType
	case strings.HasPrefix(typ, "enum"): // before "num", and whatever its values say
		return TextType
	case has("bool") || strings.HasPrefix(typ, "bit"):
		return BoolType
	case has("time", "date"):
		return TimeType
	case has("int", "num", "dec", "float", "double", "real", "signed"):
		return NumberType
	case has("char", "text", "string"):
		return TextType
	}
	return UnknownType
}
