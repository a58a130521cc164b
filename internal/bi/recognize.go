package bi

import (
	"io"
	"io/fs"
	"path"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tombcheck/tombcheck/internal/bi/metabase"
	"github.com/tombcheck/tombcheck/internal/bi/notebook"
	"github.com/tombcheck/tombcheck/internal/bi/superset"
	"github.com/tombcheck/tombcheck/internal/source"
)

type format uint8

const (
	unrelated format = iota
	lookML
	metabaseExport
	supersetExport
	tableauFile
	databricksNotebook
	jupyterNotebook
)

// headSize is enough of a file to hold its first line or element.
const headSize = 2048

// formatOf tells a file's format from its content. The extension only says
// what to look for, so that most files are not opened and few are read to the end.
func formatOf(tree *source.Tree, file string) format {
	is := func(f format, ok bool) format {
		if ok {
			return f
		}
		return unrelated
	}
	switch strings.ToLower(path.Ext(file)) {
	case ".lkml":
		return lookML
	case ".twb":
		return tableauFile
	case ".tds": // also a debugger's symbol file
		return is(tableauFile, strings.Contains(strings.ReplaceAll(peek(tree.FS, file, headSize), "\x00", ""), "<datasource"))
	case ".sql":
		// It is a script otherwise, so the tree is going to keep it in any case.
		script, _ := tree.Read(file)
		return is(databricksNotebook, notebook.IsDatabricks(script.Text))
	case ".py", ".scala", ".r":
		return is(databricksNotebook, notebook.IsDatabricks(peek(tree.FS, file, headSize)))
	case ".ipynb":
		return is(jupyterNotebook, notebook.MayHaveSQL(peek(tree.FS, file, source.MaxFileSize)))
	case ".yaml", ".yml":
		text := peek(tree.FS, file, source.MaxFileSize)
		if metabase.Recognize(text) {
			return metabaseExport
		}
		return is(supersetExport, superset.Recognize(text))
	}
	return unrelated
}

// peek returns the start of a file, without leaving it in the tree's memory. A
// file that cannot be read shows no sign of being ours, so there is no error.
func peek(fsys fs.FS, file string, limit int64) string {
	f, err := fsys.Open(file)
	if err != nil {
		return ""
	}
	defer f.Close()
	data, _ := io.ReadAll(io.LimitReader(f, limit))
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return string(text)
}
