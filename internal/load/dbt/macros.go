package dbt

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/engine/parallel"
	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/internal/template/jinja"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// builtinPackage is the name of the package that holds dbt's own macros.
const builtinPackage = "dbt"

// scan returns a file's blocks of one kind, with a gap for each fault in them.
func (w *workspace) scan(tree *source.Tree, name string, opts jinja.Options, tag string) ([]*jinja.Macro, []facts.Gap) {
	file, err := tree.Read(name)
	if err != nil {
		return nil, []facts.Gap{gapOf(err, facts.Location{File: file})}
	}
	found := w.cache.scan(scanning{file, opts, tag}, func() scanned { return scanFile(file, opts, tag) })
	return found.blocks, slices.Clip(found.gaps)
}

func scanFile(file *facts.File, opts jinja.Options, tag string) (s scanned) {
	var err error
	if s.blocks, err = jinja.Scan(source.Whole(file), opts, tag); err != nil {
		s.gaps = append(s.gaps, gapOf(err, facts.Location{File: file}))
	}
	// A snapshot is parsed when it is rendered, and an installed macro only if it is called.
	if tag != "macro" || opts.Foreign {
		return s
	}
	for _, macro := range s.blocks {
		if _, err := macro.Body(); err != nil {
			s.gaps = append(s.gaps, gapOf(err, macro.At))
		}
	}
	return s
}

// readMacros returns a package's macros by name, and the faults in them.
func (w *workspace) readMacros(ctx context.Context, tree *source.Tree, p *pkg) (macros map[string]*jinja.Macro, gaps []facts.Gap) {
	type result struct {
		macros []*jinja.Macro
		gaps   []facts.Gap
	}
	macros = map[string]*jinja.Macro{}
	for _, r := range parallel.Map(ctx, p.members(p.allMacroDirs(), ".sql"), func(m member) (r result) {
		r.macros, r.gaps = w.scan(tree, m.path, p.jinjaOptions(), "macro")
		return r
	}) {
		for _, macro := range r.macros {
			if !onlyReaddresses(macro) {
				macros[macro.Name] = macro
			}
		}
		gaps = append(gaps, r.gaps...)
	}
	return macros, gaps
}

func (p *pkg) jinjaOptions() jinja.Options {
	return jinja.Options{Package: p.name, Foreign: p.installed}
}

func (p *pkg) allMacroDirs() []string {
	dirs := slices.Clone(p.macroDirs)
	for _, dir := range p.testDirs {
		dirs = append(dirs, dir+"/generic")
	}
	return dirs
}

// onlyReaddresses reports whether a macro is a ref or source that only changes a
// table's address. It is passed over, so that a table's identity never depends on
// its rendered name. One that can wrap the table in a filter is used.
func onlyReaddresses(macro *jinja.Macro) bool {
	if macro.Name != "ref" && macro.Name != "source" {
		return false
	}
	body := strings.ToLower(bodyText(macro))
	return !strings.Contains(body, "select") || !strings.Contains(body, "where")
}

func bodyText(macro *jinja.Macro) string {
	body, _, _ := strings.Cut(macro.At.File.Text[macro.At.End:], "endmacro")
	return body
}

// macro resolves an unqualified name as dbt does, wherever it is used: in the package
// of the node, the root project, and then among dbt's own. The package that uses it
// is tried too, as a package that is checked alone would find it there.
func (r *renderer) macro(from, name string) (jinja.Value, bool) {
	if f := r.w.sanitizer("", name); f != nil {
		return f, true
	}
	for _, p := range slices.Compact([]*pkg{r.pkg, r.w.root, r.w.byName[from]}) {
		switch {
		case p == nil || p.macros[name] == nil:
		case p.name == from:
			return r.w.packageMacro(from, name)
		default:
			return p.macros[name], true
		}
	}
	return r.w.packageMacro(builtinPackage, name)
}

// namespace returns a package as templates see it.
func (r *renderer) namespace(packageName string) (jinja.Value, bool) {
	w := r.w
	hasSanitizer := slices.ContainsFunc(w.opts.Sanitizers, func(s string) bool { return strings.HasPrefix(s, packageName+".") })
	installed := w.byName[packageName] != nil
	if !installed && standIns()[packageName] == nil && !slices.Contains(w.missing, packageName) && !hasSanitizer {
		return nil, false
	}
	var members meanings
	return &record{
		keys: func() []string { return []string{packageName} },
		lookup: func(name string) (jinja.Value, bool) {
			r.note(name)
			if m := members.find(packageName, name); m != nil {
				return m.value, m.found
			}
			v, found := r.packageMember(packageName, name)
			members.add(meaning{packageName, name, v, found})
			return v, found
		},
	}, true
}

// packageMember resolves a name that is qualified by a package.
func (r *renderer) packageMember(packageName, name string) (jinja.Value, bool) {
	if f := r.w.sanitizer(packageName, name); f != nil {
		return f, true
	}
	if v, ok := r.w.packageMacro(packageName, name); ok || r.w.byName[packageName] != nil {
		return v, ok
	}
	if packageName != builtinPackage {
		return notInstalled(packageName, name), true
	}
	if f := r.function(name); f != nil {
		return f, true
	}
	return r.builtin(name)
}

func notInstalled(packageName, name string) jinja.Func {
	return returning(jinja.Unknown{Reason: fmt.Sprintf("%s.%s is in a package that is not installed: run `dbt deps`", packageName, name)})
}

// packageMacro finds a package's macro: the project's override, our stand-in if
// the real one would ask the warehouse, the real one, or our stand-in.
func (w *workspace) packageMacro(packageName, name string) (jinja.Value, bool) {
	var genuine *jinja.Macro
	if p := w.byName[packageName]; p != nil {
		if genuine = p.macros[name]; genuine != nil && !p.installed {
			return genuine, true
		}
	}
	s, ok := findStandIn(packageName, name)
	switch {
	case !ok && genuine == nil:
		return nil, false
	case genuine != nil && !s.introspects:
		return genuine, true
	}
	for _, candidate := range w.searchOrder(packageName) {
		if candidate == packageName {
			break
		}
		if p := w.byName[candidate]; p != nil && !p.installed {
			if override := w.implementation(p, name); override != nil {
				return override, true
			}
		}
	}
	return s.macro, true
}

// searchOrder returns the packages in which dispatch looks for a namespace's macros.
func (w *workspace) searchOrder(namespace string) []string {
	for _, rule := range w.root.doc.Get("dispatch").Items() {
		if rule.Get("macro_namespace").String() == namespace {
			return rule.Get("search_order").Strings()
		}
	}
	return []string{w.root.name, namespace}
}

// implementation returns the form of a macro in one package that suits the adapter.
func (w *workspace) implementation(p *pkg, name string) *jinja.Macro {
	var fallback *jinja.Macro
	key := make([]byte, 0, 128) // it stays on the stack
	for _, prefix := range dispatchPrefixes(w.adapter) {
		key = append(append(append(key[:0], prefix...), "__"...), name...)
		macro := p.macros[string(key)]
		// A default may only complain of an adapter that it does not know.
		if macro != nil && (w.adapter != "" || !strings.Contains(bodyText(macro), "exceptions.")) {
			return macro
		}
		fallback = cmp.Or(fallback, macro)
	}
	return fallback
}

func (r *renderer) dispatch(c *jinja.Call) (jinja.Value, error) {
	name := jinja.Str(c.ArgOr(0, "macro_name", nil))
	r.note(name)
	order := []string{r.pkg.name, r.w.root.name, c.Package(), builtinPackage}
	if namespace, ok := jinja.AsString(c.ArgOr(1, "macro_namespace", nil)); ok {
		order = append(r.w.searchOrder(namespace), c.Package())
	}
	for _, packageName := range order {
		if p := r.w.byName[packageName]; p != nil {
			if macro := r.w.implementation(p, name); macro != nil {
				return macro, nil
			}
		}
		if s, ok := findStandIn(packageName, name); ok {
			return s.macro, nil
		}
	}
	return returning(jinja.Unknown{Reason: "dispatch finds no form of the macro " + name + " for this adapter"}), nil
}

// sanitizer returns a function that prints a call of a macro that the user vouches
// for, so that the analysis sees the name and not what it expands to.
func (w *workspace) sanitizer(packageName, name string) jinja.Func {
	i := slices.IndexFunc(w.opts.Sanitizers, func(s string) bool {
		return strings.EqualFold(s, name) || strings.EqualFold(s, packageName+"."+name)
	})
	if i < 0 {
		return nil
	}
	return func(c *jinja.Call) (jinja.Value, error) {
		args := slices.Clone(c.Args)
		for _, kw := range c.Kwargs {
			args = append(args, kw.Value)
		}
		parts, separator := []source.Text{c.Text(w.opts.Sanitizers[i] + "(")}, ""
		for _, arg := range args {
			for _, item := range oneOrMany(arg) {
				if strings.TrimSpace(jinja.Str(item)) != "" {
					parts, separator = append(parts, c.Text(separator), c.Text(item)), ", "
				}
			}
		}
		call := join(append(parts, c.Text(")"))...)
		return &call, nil
	}
}
