package embedded

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/lint/facts"
)

type project = map[string]string

// queriesOf returns the SQL in the file of a project that is named main, and the files that were read for it.
func queriesOf(t *testing.T, files project, encode func(string) string) (sql string, read []string) {
	t.Helper()
	fsys, main := fstest.MapFS{}, ""
	for name, code := range files {
		if fsys[name] = (&fstest.MapFile{Data: []byte(encode(code))}); strings.Contains(strings.ToLower(name), "main.") {
			main = name
		}
	}
	tree := &source.Tree{FS: fsys}
	file, err := tree.Read(main)
	if err != nil {
		t.Fatal(err)
	}
	sql = queriesIn(t, file, NewModules(tree, slices.Sorted(maps.Keys(files))))
	for _, file := range tree.FilesWith(func(*facts.File) bool { return true }) {
		read = append(read, file.Path)
	}
	return sql, read
}

func encodings() map[string]func(string) string {
	return map[string]func(string) string{
		"plain":        func(s string) string { return s },
		"BOM and CRLF": func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
		"UTF-16":       func(s string) string { return "\xff\xfe" + strings.Join(strings.Split(s, ""), "\x00") + "\x00" },
	}
}

func TestImports(t *testing.T) {
	const (
		read, unread = "select a from t", "select a from ¿"
		python       = "\ndb.execute(f'select a from {T}')"
		java         = "\nclass Main { void f() { db.query(\"select a from \" + T); } }"
		kotlin       = "\nfun f() { db.query(\"select a from $T\") }"
		script       = "\ndb.query(`select a from ${T}`)"
		golang       = "\nfunc f() { db.Query(`select a from ` + T) }"
	)
	with := func(name, code string) string {
		return strings.NewReplacer("{T}", "{"+name+"}", "+ T", "+ "+name, "$T", "${"+name+"}").Replace(code)
	}
	for name, c := range map[string]struct {
		files project
		want  string
	}{
		"from":               {project{"src/app/main.py": "from app.names import (\n A,\n B as T,\n)" + python, "src/app/names.py": "B = 't'"}, read},
		"a module":           {project{"main.py": "import a.names" + with("a.names.T", python), "a/names.py": "T = 't'"}, read},
		"relative":           {project{"a/b/main.py": "from .. import names as n" + with("n.Tables.T", python), "a/names.py": "class Tables:\n  T = 't'"}, read},
		"passed on":          {project{"main.py": "from a import *" + python, "a/__init__.py": "from .names import T", "a/names.py": "T = 't'"}, read},
		"made of another":    {project{"main.py": "from a import T" + python, "a.py": "from b import S\nT = S + '.t'", "b.py": "S = 's'"}, "select a from s.t"},
		"the nearest":        {project{"x/main.py": "from names import T" + python, "x/names.py": "T = 't'", "y/names.py": "T = 'u'", "names.py": "T = 'v'"}, read},
		"another program's":  {project{"x/main.py": "from names import T" + python, "y/names.py": "T = 'u'"}, unread},
		"not imported":       {project{"main.py": python, "names.py": "T = 't'"}, unread},
		"a circle":           {project{"main.py": "from a import T" + python, "a.py": "from b import T", "b.py": "from a import T"}, unread},
		"set by a function":  {project{"main.py": "from a import T" + python, "a.py": "T = 't'\ndef use(x):\n  global T\n  T = x"}, unread},
		"hidden":             {project{"main.py": "from a import T\ndef f(T):\n  db.execute(f'select a from {T}')", "a.py": "T = 't'"}, unread},
		"a function":         {project{"main.py": "import a" + with("a.rows(1, name=x)", "\nx = 't'"+python), "a.py": "def rows(n, name, test='b'):\n  return f'{name} where {test}'"}, read + " where b"},
		"the start":          {project{"main.py": "from a import Q\ndb.execute(Q + ' where b = 1')\nrun('delete from u')", "a.py": "Q = 'select a from t'"}, read + " where b = 1 | delete from u"},
		"a whole query":      {project{"main.py": "from a import Q\nq = Q\ndb.execute(f'select b from ({Q}) as s')", "a.py": "Q = 'select * from t'"}, "select b from (select * from t) as s"},
		"a class":            {project{"a/Main.java": "import x.y.Names;" + with("Names.T", java), "src/x/y/Names.java": `class Names { static final String T = "t"; }`}, read},
		"the same package":   {project{"a/Main.java": with("Names.T", java), "a/Names.java": `interface Names { String T = "t"; }`}, read},
		"static":             {project{"a/Main.java": "import static x.Names.Inner.*;" + java, "x/Names.java": `class Names { class Inner { static final String T = "t"; } }`}, read},
		"inherited":          {project{"Main.java": strings.Replace(java, "Main", "Main extends Base", 1), "Base.java": `class Base { static final String T = "t"; }`}, read},
		"from a grandparent": {project{"Main.java": strings.Replace(java, "Main", "Main extends Base", 1), "Base.java": "class Base extends Root {}", "Root.java": `class Root { String T = "t"; }`}, read},
		"hidden by a parent": {project{"Main.java": strings.Replace(java, "Main", "Main extends Base", 1), "Base.java": "class Base extends Root { String T = f(); }", "Root.java": `class Root { String T = "t"; }`}, unread},
		"with a setter":      {project{"Main.java": with("Names.T", java), "Names.java": `class Names { static String T = "t"; static void use(String x) { T = x; } }`}, unread},
		"Kotlin's top level": {project{"a/main.kt": "import x.y.T" + kotlin, "x/y/all.kt": `const val T = "t"`}, read},
		"a companion":        {project{"a/main.kt": "package a" + with("Repo.T", kotlin), "a/all.kt": "class Repo(val db: Db) {\n companion object {\n  const val T = \"t\"\n }\n}"}, read},
		"ES":                 {project{"a/main.ts": "import { B as T } from '../names/index.js'" + script, "names/index.ts": "export * from './all'", "names/all.ts": "export const B = 't'"}, read},
		"an alias":           {project{"src/a/main.ts": "import { Names } from '@/names'" + with("Names.T", script), "src/names.ts": "export enum Names { S = 's', T = 't' }"}, read},
		"CommonJS":           {project{"main.js": "const { T } = require('./names')" + script, "names.js": "module.exports = { T: 't' }"}, read},
		"exports":            {project{"main.js": "const n = require('./names')" + with("n.T", script), "names.js": "exports.T = 't'"}, read},
		"a library":          {project{"a/main.js": "import { T } from 'names'" + script, "b/names.js": "export const T = 't'"}, unread},
		"Go's package":       {project{"a/main.go": golang, "a/names.go": "const (\n\tS = `s`\n\tT = `t`\n)", "b/names.go": "const T = `u`"}, read},
		"another package":    {project{"a/main.go": "import (\n\t\"example.com/m/db/names\"\n)" + with("names.T", golang), "db/names/all.go": "const T = `t`"}, read},
	} {
		for encoding, encode := range encodings() {
			if got, _ := queriesOf(t, c.files, encode); got != c.want {
				t.Errorf("%s, %s: got %q, want %q", name, encoding, got, c.want)
			}
		}
	}
}

func TestOnlyWhatAQueryNeedsIsRead(t *testing.T) {
	_, read := queriesOf(t, project{
		"main.py": "from a import T\nfrom b import GREETING\nshown = GREETING + '!'\ndb.execute(f'select a from {T}')",
		"a.py":    "from b import GREETING\nT = 't'\nSHOUT = GREETING + '!'",
		"b.py":    "GREETING = 'hello'",
	}, encodings()["plain"])
	if got := strings.Join(read, " "); got != "a.py main.py" {
		t.Errorf("got %s", got)
	}
}

func FuzzImports(f *testing.F) {
	f.Add("from .a import (T as U)\nimport a.b", "T = 't'")
	f.Add("import { T } from './a'\nconst a = require('./a').T", "export * from './main'")
	f.Add("package a\nimport static a.*;\nclass Main extends a {}", "object a { val T = \"t\" }")
	f.Add("import (\n a \"x/a\"\n)", "const T = `t`")
	f.Fuzz(func(t *testing.T, head, module string) {
		for _, extension := range []string{".py", ".java", ".kt", ".ts", ".go"} {
			code := head + "\ndb.query(\"select a from \" + T + a.T + a.b.f(1))"
			queriesOf(t, project{"main" + extension: code, "a" + extension: module}, func(s string) string {
				return strings.ToValidUTF8(strings.ReplaceAll(s, "\x00", ""), "")
			})
		}
	})
}
