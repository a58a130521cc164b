package bind

import (
	"cmp"
	"strings"

	"github.com/tombcheck/tombcheck/internal/sql/function"
	"github.com/tombcheck/tombcheck/internal/sql/plan"
	"github.com/tombcheck/tombcheck/lint/ast"
)

func (l *lowering) call(c *ast.Call, sc *scope) *plan.Expr {
	e := &plan.Expr{Op: plan.Func, Span: c.Span, Name: fold(c.Name.Last()), Args: make([]*plan.Expr, 0, len(c.Args))}
	for i, arg := range c.Args {
		if _, star := arg.Value.(*ast.Star); star && e.Name == "count" {
			continue
		}
		if i == 0 && function.Is(e.Name, function.Conditional) {
			e.Args = append(e.Args, l.condition(arg.Value, sc))
		} else {
			e.Args = append(e.Args, l.value(arg.Value, sc))
		}
	}
	if c.Over != nil || c.Filter != nil || len(c.OrderBy) > 0 || isAggregate(e) {
		return l.aggregate(c, e, sc)
	}
	if same := l.synonym(e); same != nil {
		return same
	}
	if keys, values, ok := members(c, e); ok {
		e.MakeCompose(keys, values)
	} else if key := jsonKey(e); key != "" {
		return l.part(e.Args[0], key, c.Span)
	}
	e.Strict = function.Is(e.Name, function.Strict)
	return e
}

// isAggregate tells max(x) from max(x, y), which some engines take for the greater of two values.
func isAggregate(e *plan.Expr) bool {
	return function.Is(e.Name, function.Aggregate) && (len(e.Args) == 1 || !function.Is(e.Name, function.Extreme))
}

func (l *lowering) aggregate(c *ast.Call, e *plan.Expr, sc *scope) *plan.Expr {
	bind := func(x ast.Expr) *plan.Expr { return l.value(x, sc) }
	filter := l.condition(c.Filter, sc)
	if function.Is(e.Name, function.Conditional) && len(e.Args) == 1 && filter == nil {
		e.Name, filter, e.Args = "count", e.Args[0], nil
	}
	e.MakeAggregate(filter)
	e.Distinct = c.Distinct
	switch {
	case c.Over != nil:
		over := sc.window(c.Over)
		e.Window = sorted(over.PartitionBy, over.OrderBy, bind)
		e.Window.Span = c.Span
		return e
	case len(c.OrderBy) > 0:
		e.Window = sorted(nil, c.OrderBy, bind)
		limit, _ := position(c.Limit)
		e.Window.Span, e.Window.Grouping, e.Window.Picks = c.Span, true, limit == 1
	case len(e.Args) == 2 && (e.Name == "max_by" || e.Name == "arg_max" || e.Name == "argmax"):
		e.Window = &plan.Window{Span: c.Span, Order: e.Args[1:], Descending: true, Grouping: true, Picks: true}
		e.Args = e.Args[:1]
	}
	if s := sc.innermost(); s != nil {
		s.sel.Grouped = true
	}
	return e
}

// window fills in what a window takes from the named windows that it builds on.
func (sc *scope) window(w *ast.Window) ast.Window {
	full := *w
	if sc = sc.innermost(); sc == nil {
		return full
	}
	for range sc.windows { // a chain is no longer than the list
		for _, named := range sc.windows {
			if full.Base.Name != "" && strings.EqualFold(named.Name.Name, full.Base.Name) {
				full.Base = named.Base
				if len(full.PartitionBy) == 0 {
					full.PartitionBy = named.PartitionBy
				}
				if len(full.OrderBy) == 0 {
					full.OrderBy = named.OrderBy
				}
			}
		}
	}
	return full
}

// synonym returns the operation that a function is one dialect's spelling of, or nil.
func (l *lowering) synonym(e *plan.Expr) *plan.Expr {
	span, args, n := e.Span, e.Args, len(e.Args)
	null := func() *plan.Expr { return constant(ast.Null, "", span) }
	switch name := e.Name; {
	case n >= 1 && name == "coalesce", n >= 2 && (name == "ifnull" || name == "nvl" || name == "isnull"):
		return node(plan.Coalesce, span, args...)
	case n == 1 && name == "zeroifnull":
		return node(plan.Coalesce, span, args[0], constant(ast.Number, "0", span))
	case n == 1 && (name == "isnull" || name == "isnotnull"):
		return negated(l.compare(plan.Same, span, args[0], null()), name == "isnotnull")
	case n == 2 && name == "equal_null":
		return l.compare(plan.Same, span, args...)
	case n == 2 && name == "nullif":
		return l.compare(plan.NullIf, span, args...)
	case n == 1 && (name == "not" || name == "boolnot"):
		return node(plan.Not, span, args...)
	case n == 3 && function.Is(name, function.Conditional):
		return node(plan.Case, span, args...)
	case n == 2 && name == "if":
		return node(plan.Case, span, args[0], args[1], null())
	case n == 3 && name == "nvl2":
		cond := l.compare(plan.Same, span, args[0], null())
		cond.Implied = true
		return node(plan.Case, span, cond, args[2], args[1])
	case n >= 3 && name == "decode":
		return l.decode(span, args)
	case n == 1 && function.CastType(name) != "":
		return &plan.Expr{Op: plan.Cast, Span: span, Name: function.CastType(name), Args: args}
	}
	return nil
}

func (l *lowering) decode(span ast.Span, args []*plan.Expr) *plan.Expr {
	result, operand, rest := node(plan.Case, span), shared(args[0]), args[1:]
	for ; len(rest) >= 2; rest = rest[2:] {
		cond := l.compare(plan.Same, span, operand, rest[0])
		cond.Implied, result.Args = true, append(result.Args, cond, rest[1])
	}
	result.Args = append(result.Args, append(rest, constant(ast.Null, "", span))[0])
	return result
}

// members returns the keys and values of a call that builds a struct or an object.
func members(c *ast.Call, e *plan.Expr) (keys []string, values []*plan.Expr, ok bool) {
	switch e.Name {
	case "struct", "struct_pack", "row":
		for _, arg := range c.Args {
			keys = append(keys, fold(cmp.Or(arg.Name.Name, itemName(ast.Item{Expr: arg.Value}))))
		}
		return keys, e.Args, true
	case "object_construct", "object_construct_keep_null", "named_struct", "json_build_object", "jsonb_build_object", "json_object":
		for i := 0; i+1 < len(e.Args); i += 2 {
			keys, values = append(keys, fold(e.Args[i].Constant.Text)), append(values, e.Args[i+1])
		}
		return keys, values, len(e.Args)%2 == 0
	}
	return nil, nil, false
}

// jsonKey returns the last key of the path that a JSON function extracts, if it is one.
func jsonKey(e *plan.Expr) string {
	extracts := strings.Contains(e.Name, "json_extract") || strings.HasPrefix(e.Name, "jsonb_extract")
	switch e.Name {
	case "json_value", "json_query", "get_json_object", "get_path", "get":
		extracts = true
	}
	if !extracts || len(e.Args) < 2 || e.Args[len(e.Args)-1].Constant.Kind != ast.String {
		return ""
	}
	path := strings.TrimRight(e.Args[len(e.Args)-1].Constant.Text, `"']`)
	return fold(path[strings.LastIndexAny(path, `."'[$:`)+1:])
}
