package dbt

import (
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/jinja"
	"github.com/tombcheck/tombcheck/internal/source"
	"github.com/tombcheck/tombcheck/internal/yamlmap"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// hooks renders a node's hooks of one kind, which add up across the layers. As in
// dbt, they are rendered after the model, with its final configuration.
func (r *renderer) hooks(key string) []source.Text {
	var hooks []source.Text
	for _, s := range r.config.all(key) {
		for _, n := range s.yaml.OneOrMany() {
			if n.Kind() == yamlmap.Map {
				n = n.Get("sql")
			}
			hooks = append(hooks, r.hook(n.Location(), func() (*jinja.Template, error) { return r.w.template(n) })...)
		}
		for _, v := range oneOrMany(s.value) {
			hooks = append(hooks, r.hook(s.call, func() (*jinja.Template, error) {
				return jinja.Parse(hookText(v, s.call), jinja.Options{Package: r.pkg.name})
			})...)
		}
	}
	return slices.DeleteFunc(hooks, func(t source.Text) bool { return strings.TrimSpace(t.String) == "" })
}

// hook returns a hook's SQL, after any rows that its macros change through run_query.
func (r *renderer) hook(at facts.Location, parse func() (*jinja.Template, error)) []source.Text {
	r.queries = nil
	var sql source.Text
	t, err := parse()
	if err == nil {
		sql, err = r.run.Render(t, r)
	}
	if err != nil {
		sql = source.Hole(at, "the hook could not be rendered: "+gapOf(err, at).Reason)
	}
	return append(r.queries, sql)
}

func hookText(v jinja.Value, at facts.Location) source.Text {
	if dict, ok := v.(*jinja.Dict); ok {
		v, _ = dict.Get("sql")
	}
	switch v := v.(type) {
	case *source.Text:
		return *v
	case string:
		return generated(v, at)
	case jinja.Unknown:
		return source.Hole(at, v.Reason)
	}
	return source.Text{}
}

// runQuery runs nothing. It keeps a statement that changes rows, in case a hook made it.
func (r *renderer) runQuery(c *jinja.Call) (jinja.Value, error) {
	sql := c.Text(c.ArgOr(0, "sql", ""))
	for line := range strings.Lines(sql.String) {
		words := strings.Fields(strings.ToLower(line))
		if len(words) == 0 || strings.HasPrefix(words[0], "--") {
			continue
		}
		if slices.Contains([]string{"delete", "update", "merge", "insert", "truncate"}, words[0]) {
			r.queries = append(r.queries, sql)
		}
		break
	}
	return jinja.Unknown{Reason: "run_query needs the warehouse"}, nil
}

// statement is the block form of run_query.
func (r *renderer) statement(c *jinja.Call) (jinja.Value, error) {
	body, ok := c.Arg(-1, "caller")
	if !ok {
		return "", nil
	}
	sql, err := c.Invoke(body)
	if err == nil {
		_, err = c.Invoke(jinja.Func(r.runQuery), sql)
	}
	return "", err
}
