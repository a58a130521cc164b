package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/source"
	"github.com/tombcheck/tombcheck/lint/config"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// Config returns the settings in the root's configuration file, or the defaults
// if it has none. Errors name the file relative to the folder from.
func (r Root) Config(from string) (*config.Config, error) {
	file := r.Abs(config.FileName)
	if _, err := os.Lstat(file); errors.Is(err, fs.ErrNotExist) {
		return &config.Config{}, nil
	}
	return r.ConfigFrom(file, from)
}

// ConfigFrom is like [Root.Config], but reads the file at an absolute path.
func (r Root) ConfigFrom(file, from string) (*config.Config, error) {
	text, err := ReadText(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", Rel(from, file), err)
	}
	parsed := &facts.File{Path: Rel(from, file), Text: text}
	settings, err := config.Parse(parsed)
	parsed.Path = Rel(r.Dir, file) // as every other file of the run is named
	return settings, err
}

// ReadText returns the text of the file at an absolute path. Its errors leave
// the path to the caller.
func ReadText(file string) (string, error) {
	return source.ReadText(os.DirFS(filepath.Dir(file)), filepath.Base(file), source.MaxFileSize)
}

// A Scope is a root with the part of it that is reported on.
type Scope struct {
	Root
	// Config also excludes the sub-folders that are roots of their own.
	Config *config.Config
	// Paths are files and folders in the root's file system; "." is all of it.
	Paths []string

	nested []string
}

// Covers reports whether a name in the root's file system is in the scope.
func (s *Scope) Covers(name string) bool { return under(s.Paths, name) && !under(s.nested, name) }

func under(dirs []string, name string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool {
		return dir == "." || dir == name || strings.HasPrefix(name, dir+"/")
	})
}

// Scopes sorts resolved paths into their roots, in order of folder, so that each
// file is in one scope. A sub-folder with its own configuration file is a root of
// its own. The function configure gives the settings of a root.
func Scopes(paths []string, configure func(Root) (*config.Config, error)) ([]*Scope, error) {
	var scopes []*Scope
	for _, p := range slices.Compact(slices.Sorted(slices.Values(paths))) { // a folder comes before its contents
		var err error
		if scopes, err = place(scopes, p, configure); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(scopes, func(a, b *Scope) int { return strings.Compare(a.Dir, b.Dir) })
	return scopes, nil
}

// place adds a path to its scope, and then the roots nested in it to theirs.
func place(scopes []*Scope, p string, configure func(Root) (*config.Config, error)) ([]*Scope, error) {
	root := RootOf(p)
	i := slices.IndexFunc(scopes, func(s *Scope) bool {
		return s.Root == root || Within(s.Dir, p) && s.Covers(Rel(s.Dir, p)) && !hasConfig(root.Dir)
	})
	if i < 0 {
		settings, err := configure(root)
		if err != nil {
			return nil, err
		}
		i, scopes = len(scopes), append(scopes, &Scope{Root: root, Config: settings})
	}
	scope := scopes[i]
	name := Rel(scope.Dir, p)
	if slices.Contains(scope.Paths, name) {
		return scopes, nil
	}
	scope.Paths = append(scope.Paths, name)
	if !isDir(p) {
		return scopes, nil
	}
	for _, dir := range scope.nestedRoots(name) {
		scope.nested = append(scope.nested, dir)
		scope.Config.Exclude = append(scope.Config.Exclude, literalGlob(dir)+"/**")
		var err error
		if scopes, err = place(scopes, scope.Abs(dir), configure); err != nil {
			return nil, err
		}
	}
	return scopes, nil
}

func hasConfig(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, config.FileName))
	return err == nil
}

// nestedRoots returns the outermost folders below dir that have a configuration file.
func (s *Scope) nestedRoots(dir string) []string {
	var found []string
	_ = fs.WalkDir(s.FS(), dir, func(name string, e fs.DirEntry, _ error) error {
		switch {
		case e == nil || name == dir:
		case e.IsDir() && (strings.HasPrefix(e.Name(), ".") || e.Name() == "node_modules" || e.Name() == "dbt_packages"):
			return fs.SkipDir
		case e.Name() == config.FileName && path.Dir(name) != dir:
			found = append(found, path.Dir(name))
			return fs.SkipDir
		}
		return nil
	})
	return found
}

func literalGlob(name string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`).Replace(name)
}
