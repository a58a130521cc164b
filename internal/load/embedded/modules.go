package embedded

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/internal/load/script"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// Modules finds the constants and functions that programs take from other files. It reads
// a file only once a query needs it, and is safe for concurrent use.
type Modules struct {
	tree  *source.Tree
	index func() moduleIndex
	texts sync.Map // path to func() string
	read  sync.Map // reading to func() *reader
	// chosen and words hold what declaring and wordsIn have worked out.
	chosen, words sync.Map
	// fragments holds, by the name of their constant or function, the files with queries that are not seen to run.
	fragments map[string][]string
	// ran holds the texts that one file takes from another and may run, by where they start, each with whether that is sure.
	ran    map[facts.Location]map[string]bool
	noting sync.Mutex
	// runElsewhere holds the paths that those texts are from.
	runElsewhere sync.Map
}

// A moduleIndex holds the paths of programs by the names of their files, and of their folders.
type moduleIndex struct{ byStem, byFolder map[string][]string }

// A reading of a file follows imports through at most so many more files.
type reading struct {
	path string
	hops int
}

// maxHops allows for a constant that is made of another file's, and is passed on by an index.
const maxHops = 3

// NewModules returns the modules among some programs.
func NewModules(tree *source.Tree, files []string) *Modules {
	return &Modules{tree: tree, fragments: map[string][]string{}, ran: map[facts.Location]map[string]bool{}, index: sync.OnceValue(func() moduleIndex {
		index := moduleIndex{map[string][]string{}, map[string][]string{}}
		for _, file := range files {
			stem, folder := path.Base(withoutExtension(file)), path.Base(path.Dir(file))
			index.byStem[stem], index.byFolder[folder] = append(index.byStem[stem], file), append(index.byFolder[folder], file)
		}
		return index
	})}
}

func withoutExtension(file string) string { return strings.TrimSuffix(file, path.Ext(file)) }

// once makes the value for a key the first time that it is asked for.
func once[T any](made *sync.Map, key any, create func() T) T {
	get, _ := made.LoadOrStore(key, sync.OnceValue(create))
	return get.(func() T)()
}

// text spares the tree the files that are only searched.
func (m *Modules) text(file string) string {
	return once(&m.texts, file, func() string { return source.Head(m.tree.FS, file, source.MaxFileSize) })
}

// reader returns a file as it has been read, or nil. A reading only ever waits for one
// with fewer hops, so imports can go round in a circle.
func (m *Modules) reader(key reading) *reader {
	return once(&m.read, key, func() *reader {
		file, err := m.tree.Read(key.path)
		if err != nil || isMinified(file.Text) {
			return nil
		}
		r := LanguageOf(key.path).newReader(file, source.Whole(file), m, key.hops)
		if key.hops == 0 {
			r.read(forAGlance)
		} else {
			r.read(forExports)
		}
		return r
	})
}

// export returns what a file gives others under some dotted names.
func (m *Modules) export(file string, names []string, hops int) definition {
	name := strings.TrimSuffix(names[0], "()")
	if text := m.text(file); !strings.Contains(text, name) && !strings.Contains(text, "import *") && !strings.Contains(text, "export *") {
		return definition{}
	}
	r := m.reader(reading{file, 0})
	if r == nil {
		return definition{}
	}
	d := r.exported(names)
	if len(d.missing) > 0 && hops > 0 {
		d = m.reader(reading{file, hops}).exported(names)
	}
	switch {
	case d.tells():
		return d
	case hops > 0 && (d.names == 0 || r.imports().has(name)) && (r.imports().has(name) || !r.sharesFolder):
		return m.follow(r, names, hops-1) // it passes on what it imports
	}
	return definition{}
}

// exported looks for names at the top of a file, or else in the object that it exports.
func (r *reader) exported(names []string) definition {
	d := r.lookUp(reference{path: strings.Join(names, ".")})
	if d.names == 0 {
		all := r.lookUp(reference{path: "exports"})
		if field, found := all.fields[names[0]]; found {
			return definition{value: field, missing: all.missing, names: 1}
		}
	}
	return d
}

// importOf returns what a dotted name means, if another file defines it.
func (r *reader) importOf(name string) definition {
	if r.modules == nil || r.hops == 0 {
		return definition{}
	}
	return r.modules.follow(r, strings.Split(name, "."), r.hops-1)
}

// follow looks for what some names mean in each place from which a file can have them.
func (m *Modules) follow(r *reader, names []string, hops int) definition {
	for _, p := range m.places(r, names) {
		if len(p.names) == 0 || p.file == "" || p.file == r.path {
			continue
		}
		// A place has other names before those that it shares with the reference.
		if d := m.export(p.file, p.names, hops); d.names > 0 && d.names+len(names)-len(p.names) > 0 {
			d.names, d.missing = d.names+len(names)-len(p.names), nil
			return d
		}
	}
	return definition{}
}

// exact returns the program whose path, without its extension, is this one.
func (m *Modules) exact(importer, stem string) string {
	for _, file := range m.index().byStem[path.Base(stem)] {
		if withoutExtension(file) == stem && sameFamily(importer, file) {
			return file
		}
	}
	return ""
}

// nearest returns the program whose path, without its extension, ends in a tail.
func (m *Modules) nearest(importer, tail string) string {
	files := slices.DeleteFunc(slices.Clone(m.index().byStem[path.Base(tail)]), func(file string) bool { return !sameFamily(importer, file) })
	return choose(importer, tail, files, withoutExtension)
}

// declaring returns the files that seem to declare a name, in the folder whose path ends in a tail.
func (m *Modules) declaring(importer, tail, name string) []string {
	type question struct{ folder, tail, extension string }
	chosen := once(&m.chosen, question{path.Dir(importer), tail, path.Ext(importer)}, func() string {
		files := slices.DeleteFunc(slices.Clone(m.index().byFolder[path.Base(tail)]), func(file string) bool { return !sameFamily(importer, file) })
		return choose(importer, tail, files, path.Dir)
	})
	if chosen == "" {
		return nil
	}
	name = strings.TrimSuffix(name, "()")
	return slices.DeleteFunc(slices.Clone(m.wordsIn(path.Dir(chosen))[name]), func(file string) bool {
		return !sameFamily(importer, file) || !declares(m.text(file), name)
	})
}

// isNamedBeside reports whether another program in a file's folder has a name in its text.
func (m *Modules) isNamedBeside(file, name string) bool {
	return slices.ContainsFunc(m.wordsIn(path.Dir(file))[name], func(other string) bool { return other != file })
}

// wordsIn returns the programs of a folder that have each word. A package can have thousands of
// files, and each can ask for several names.
func (m *Modules) wordsIn(folder string) map[string][]string {
	return once(&m.words, folder, func() map[string][]string {
		files := map[string][]string{}
		for _, file := range m.index().byFolder[path.Base(folder)] {
			if path.Dir(file) != folder {
				continue
			}
			for word := range script.Words(m.text(file)) {
				if known := files[word]; len(known) == 0 || known[len(known)-1] != file {
					files[word] = append(known, file)
				}
			}
		}
		return files
	})
}

// choose returns the file whose place is a tail below the closest folder above the importer. Failing
// that it takes the only such place, unless the tail is one name, which a library can have too.
func choose(importer, tail string, files []string, placeOf func(string) string) (chosen string) {
	longest, places, only := -1, map[string]bool{}, ""
	for _, file := range files {
		root, ok := strings.CutSuffix("/"+placeOf(file), "/"+tail)
		if !ok {
			continue
		}
		if places[root], only = true, file; len(root) > longest && strings.HasPrefix("/"+importer, root+"/") {
			chosen, longest = file, len(root)
		}
	}
	if chosen == "" && len(places) == 1 && strings.Contains(tail, "/") {
		return only
	}
	return chosen
}

// sameFamily reports whether one file's language can import the other's.
func sameFamily(a, b string) bool {
	first, second := LanguageOf(a), LanguageOf(b)
	if first == nil {
		first = Python() // a notebook
	}
	return second != nil && first.family == second.family
}

// declares reports, without lexing it, whether Go or Kotlin seems to declare a name.
func declares(code, name string) bool {
	keywords := []string{"const ", "var ", "val ", "func ", "fun ", "object ", "class ", "interface "}
	for from := 0; name != ""; {
		i := strings.Index(code[from:], name)
		if i < 0 {
			break
		}
		before, after := code[max(from+i-len("interface "), 0):from+i], code[from+i+len(name):]
		if from += i + len(name); after == "" || script.IsWordByte(after[0]) {
			continue
		}
		indented := strings.TrimRight(before, " \t")
		inGroup := strings.HasSuffix(indented, "\n") || strings.HasSuffix(indented, "\r")
		assigned := strings.HasPrefix(strings.TrimPrefix(strings.TrimLeft(after, " "), "string "), "=")
		if inGroup && assigned || slices.ContainsFunc(keywords, func(keyword string) bool { return strings.HasSuffix(before, keyword) }) {
			return true
		}
	}
	return false
}
