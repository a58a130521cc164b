package embedded

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// A place is a file that may define something, and the dotted names that it would have there.
type place struct {
	file  string
	names []string
}

// places returns where a file can have some dotted names from, the likeliest first.
func (m *Modules) places(r *reader, names []string) []place {
	type finder func(*Modules, *reader, []string) []place
	find := [...]finder{pythonFamily: pythonPlaces, jvmFamily: jvmPlaces, scriptFamily: scriptPlaces, goFamily: goPlaces}
	return find[r.family](m, r, names)
}

// namesIn returns a reference's names as its origin has them: without the first, if that is the module.
func (o origin) namesIn(names []string) []string {
	if o.name == "" {
		return names[1:]
	}
	if strings.HasSuffix(names[0], "()") {
		return []string{o.name + "()"}
	}
	return append([]string{o.name}, names[1:]...)
}

// pythonPlaces tries each split of the names into a module and what is in it, the longest module first.
func pythonPlaces(m *Modules, r *reader, names []string) (places []place) {
	for _, o := range r.imports().origins(names[0]) {
		module := strings.TrimLeft(o.module, ".")
		dots, inside := len(o.module)-len(module), o.namesIn(names)
		for n := range slices.Backward(inside) {
			tail := path.Join(strings.ReplaceAll(module, ".", "/"), path.Join(inside[:n]...))
			for _, stem := range []string{tail, path.Join(tail, "__init__")} {
				file := m.nearest(r.path, stem)
				if dots > 0 {
					file = m.exact(r.path, path.Join(r.path, strings.Repeat("../", dots), stem))
				}
				places = append(places, place{file, inside[n:]})
			}
		}
	}
	return places
}

// jvmPlaces finds a class by the name of its file, and in Kotlin anything by its package.
func jvmPlaces(m *Modules, r *reader, names []string) []place {
	places := jvmPlacesOf(m, r, names)
	if strings.HasSuffix(names[0], "()") { // a method can be overridden
		return places
	}
	seen := map[string]bool{r.path: true}
	for heirs := []*reader{r}; len(heirs) > 0 && len(seen) <= maxForms; heirs = heirs[1:] {
		for _, parent := range heirs[0].supertypes() {
			for _, p := range jvmPlacesOf(m, heirs[0], append([]string{parent}, names...)) {
				if places = append(places, p); p.file == "" || seen[p.file] {
					continue
				}
				// A class that has the name hides that of its own parents.
				if seen[p.file] = true; strings.Contains(m.text(p.file), "extends") {
					if class := m.reader(reading{p.file, 0}); class != nil && class.exported(p.names).names == 0 {
						heirs = append(heirs, class)
					}
				}
			}
		}
	}
	return places
}

func jvmPlacesOf(m *Modules, r *reader, names []string) (places []place) {
	if !r.imports().has(names[0]) {
		places = append(places, place{m.exact(r.path, path.Join(path.Dir(r.path), names[0])), names})
	}
	for _, o := range r.imports().origins(names[0]) {
		parts := strings.Split(o.module, ".")
		class := slices.IndexFunc(parts, func(part string) bool { return part != "" && unicode.IsUpper(rune(part[0])) })
		if class < 0 {
			class = len(parts)
		}
		folder := path.Join(parts[:class]...)
		inside := slices.Concat(slices.DeleteFunc(parts[class:], func(part string) bool { return part == "Companion" }), o.namesIn(names))
		places = append(places, place{m.nearest(r.path, path.Join(folder, inside[0])), inside})
		if r.sharesFolder {
			for _, file := range m.declaring(r.path, folder, inside[0]) {
				places = append(places, place{file, inside})
			}
		}
	}
	return places
}

// supertypes returns the names after extends and implements.
func (ts tokens) supertypes() (names []string) {
	for i, t := range ts {
		for listed := t.text == "extends" || t.text == "implements"; listed && len(names) < maxForms; listed = ts.at(i).text == "," {
			names, i = append(names, ts.at(i+1).text), i+2
		}
	}
	return names
}

// scriptPlaces follows relative paths, and those that start at a folder of sources, as @/db does.
func scriptPlaces(m *Modules, r *reader, names []string) (places []place) {
	for _, o := range r.imports().origins(names[0]) {
		module := o.module
		if LanguageOf(module) != nil {
			module = withoutExtension(module)
		}
		if alias, rest, _ := strings.Cut(module, "/"); alias == "@" || alias == "~" || alias == "#" {
			module = rest
		}
		for _, stem := range []string{module, module + "/index"} {
			file := m.nearest(r.path, strings.TrimPrefix(stem, "@"))
			if strings.HasPrefix(stem, ".") {
				file = m.exact(r.path, path.Join(path.Dir(r.path), stem))
			}
			// A module's default export is most often declared under the name that it is imported by.
			if places = append(places, place{file, o.namesIn(names)}); o.name == "" {
				places = append(places, place{file, names})
			}
		}
	}
	return places
}

// goPlaces looks in the file's own package, or in the folder that the longest end of an import's path names.
func goPlaces(m *Modules, r *reader, names []string) (places []place) {
	var files []string
	if o, imported := r.imports().named[names[0]]; !imported {
		files = m.declaring(r.path, path.Dir(r.path), names[0])
	} else if names = names[1:]; len(names) > 0 {
		for _, tail, more := strings.Cut(o.module, "/"); more && len(files) == 0; _, tail, more = strings.Cut(tail, "/") {
			files = m.declaring(r.path, tail, names[0])
		}
	}
	for _, file := range files {
		places = append(places, place{file, names})
	}
	return places
}
