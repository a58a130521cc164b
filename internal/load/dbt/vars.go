package dbt

import (
	"fmt"
	"path"

	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/internal/files/yamlmap"
	"github.com/tombcheck/tombcheck/internal/template/jinja"
	"github.com/tombcheck/tombcheck/lint/ast"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// readVars returns the variables that a package's models see. The root project's
// win over the package's, and within each, those under the package's name win.
func (w *workspace) readVars(p *pkg) map[string]yamlmap.Node {
	vars := map[string]yamlmap.Node{}
	for _, owner := range []*pkg{p, w.root} {
		declarations := []yamlmap.Node{owner.doc.Get("vars")}
		if name := owner.join("vars.yml"); exists(w.tree, name) {
			_, doc, gaps := readYAML(w.tree, name)
			w.report(owner, gaps...)
			declarations = append(declarations, doc.Get("vars"))
		}
		for _, declared := range declarations {
			for _, e := range append(declared.Entries(), declared.Get(p.name).Entries()...) {
				vars[e.Key.String()] = e.Value
			}
		}
	}
	return vars
}

// adoptSwitches turns on what a package's integration tests turn on, where the
// package itself sets nothing. With every switch off, many models select from nothing.
func (w *workspace) adoptSwitches(harness *layout) {
	vars := harness.doc.Get("vars")
	for _, e := range append(vars.Entries(), vars.Get(w.root.name).Entries()...) {
		if name := e.Key.String(); e.Value.Value() == true && !w.root.vars[name].Exists() {
			w.root.vars[name] = e.Value
		}
	}
}

// variable returns the value of a project variable, if it is set.
func (r *renderer) variable(name string) (jinja.Value, bool) {
	r.askedVariable = true
	given, isGiven := r.w.opts.Vars[name]
	declared, isDeclared := r.pkg.vars[name]
	// dbt renders the project file before it knows the variables in it.
	if !isGiven && (!isDeclared || r.inProjectFile && isInProjectFile(declared)) {
		return nil, false
	}
	v, ok := r.vars[name]
	if ok {
		return v, true
	}
	if v = literal(declared); isGiven {
		v = fromGo(given)
	}
	if s, ok := v.(string); ok && jinja.HasTags(s) { // strings inside a list or a map stay as they are
		var t *jinja.Template
		var err error
		if isGiven {
			t, err = jinja.Parse(source.Whole(&facts.File{Path: "--vars", Text: s}), jinja.Options{})
		} else {
			t, err = r.w.template(declared)
		}
		if err != nil {
			v = unknown(err.Error())
		} else {
			v = r.renderVariable(name, t)
		}
	}
	if r.vars == nil {
		r.vars = map[string]jinja.Value{}
	}
	r.vars[name] = v
	return v, true
}

// renderVariable returns the text that a variable's Jinja prints. It is never a
// boolean or a list, so "{{ 1 == 2 }}" is true in a condition.
func (r *renderer) renderVariable(name string, t *jinja.Template) jinja.Value {
	return r.nested("the variable "+name, func() (jinja.Value, error) {
		printed, err := r.run.Render(t, r)
		if printed.String == ast.HoleMark { // the unknown value itself ties conditions on it together
			return r.run.Eval(t, r)
		}
		return &printed, err
	})
}

func isInProjectFile(n yamlmap.Node) bool { return path.Base(n.Path()) == ProjectFile }

// varFunc is var: a function with one method.
type varFunc struct{ r *renderer }

func (f varFunc) Call(c *jinja.Call) (jinja.Value, error) {
	name := c.ArgOr(0, "var_name", c.ArgOr(-1, "name", nil))
	if unknown, ok := jinja.AsUnknown(name); ok {
		return unknown, nil
	}
	if v, ok := f.r.variable(jinja.Str(name)); ok {
		return v, nil
	}
	if fallback, ok := c.Arg(1, "default"); ok {
		return fallback, nil
	}
	return unsetVariable(jinja.Str(name), fmt.Sprintf("the variable %s is not set: give it with --vars", jinja.Str(name))), nil
}

func (f varFunc) Attr(name string) (jinja.Value, bool) {
	return jinja.Func(func(c *jinja.Call) (jinja.Value, error) {
		_, ok := f.r.variable(jinja.Str(c.ArgOr(0, "var_name", nil)))
		return ok, nil
	}), name == "has_var"
}

// envVar never reads the environment, so that no secret can reach a report.
func envVar(c *jinja.Call) (jinja.Value, error) {
	if fallback, ok := c.Arg(1, "default"); ok {
		return fallback, nil
	}
	name := jinja.Str(c.ArgOr(0, "var", nil))
	return unsetVariable(name, fmt.Sprintf("the environment variable %s has no default", name)), nil
}

// unsetVariable returns the value of a variable that is given only when dbt runs.
func unsetVariable(name, reason string) jinja.Unknown {
	value := unknown(reason)
	if _, computed := jinja.AsUnknown(name); !computed {
		value.Setting = name
	}
	return value
}
