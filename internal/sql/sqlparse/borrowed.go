package sqlparse

import "github.com/tombcheck/tombcheck/lint/ast"

// asAnotherDialect reads again, with no dialect, a text that had syntax errors in a borrowed one.
// It returns nil unless that reading has none.
func (p *parser) asAnotherDialect() []ast.Stmt {
	if p.lost == 0 || p.hitLimit || p.has(guessing) || p.showsTSQL() {
		return nil
	}
	trial := newParser(p.src, syntaxOf(ast.Generic), nil)
	trial.trial, trial.worksheet = true, p.worksheet
	if stmts := trial.script(); trial.err == nil && trial.lost == 0 {
		return stmts
	}
	return nil
}

// showsTSQL reports whether the text has GO or dbo. Its errors are then mistakes, which
// another dialect could misread, as it takes GO for an alias.
func (p *parser) showsTSQL() bool {
	for i := 0; i < len(p.toks) && p.has(batches); i++ {
		t := p.toks[i]
		if text := p.textAt(i); text == "dbo" || text == "[dbo]" || t.kind == tokEnd && t.end > t.start && p.lower[t.start] == 'g' {
			return true
		}
	}
	return false
}
