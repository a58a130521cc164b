package govet

import (
	"go/ast"
	"go/token"

	"golang.org/x/tools/go/analysis"

	"github.com/tombcheck/tombcheck/lint/facts"
)

// files translates between the positions of a pass and tombcheck's locations.
type files struct {
	*analysis.Pass
	texts  map[*token.File]*facts.File
	tokens map[string]*token.File // by absolute path
}

func readFiles(pass *analysis.Pass) (*files, error) {
	f := &files{pass, map[*token.File]*facts.File{}, map[string]*token.File{}}
	for _, syntax := range pass.Files {
		file := pass.Fset.File(syntax.FileStart)
		data, err := pass.ReadFile(file.Name())
		if err != nil {
			return nil, err
		}
		f.texts[file], f.tokens[file.Name()] = &facts.File{Path: file.Name(), Text: string(data)}, file
	}
	return f, nil
}

func (f *files) location(node ast.Node) facts.Location {
	file := f.Fset.File(node.Pos())
	return facts.Location{File: f.texts[file], Start: file.Offset(node.Pos()), End: file.Offset(node.End())}
}

// positions returns the ends of a location in the file at an absolute path, which
// it adds to the file set if that is not a Go file.
func (f *files) positions(path string, at facts.Location) (pos, end token.Pos) {
	file := f.tokens[path]
	if file == nil {
		file = f.Fset.AddFile(path, -1, len(at.File.Text))
		file.SetLinesForContent([]byte(at.File.Text))
		f.tokens[path] = file
	}
	return file.Pos(at.Start), file.Pos(at.End)
}
