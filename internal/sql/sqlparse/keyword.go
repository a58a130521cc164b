package sqlparse

// isReserved reports whether a word is never a bare column, table or alias.
// The list is short because most keywords are names in some dialect; those are
// recognised by what follows them.
func isReserved(word string) bool {
	switch word {
	case "select", "from", "where", "having", "union", "intersect", "except", "join", "on", "using", "into",
		"and", "or", "not", "in", "is", "as", "case", "when", "then", "else", "with", "distinct", "create":
		return true
	}
	return false
}

// atClause reports whether a clause of a query, or whatever follows a query, starts here.
func (p *parser) atClause() bool {
	if p.kind() != tokWord {
		return p.atEnd() || p.closesGroup() || p.at("|>") || p.at("->>")
	}
	switch p.text {
	case "from":
		return !p.isFromColumn(p.pos)
	case "where", "having", "into":
		return true
	case "group", "connect":
		return p.peekAny(1, "by", "and") || p.peekKind(1) <= tokEnd
	case "start":
		return p.peek(1) == "with" && !p.peekAny(2, "check", "no", "nolock") && p.peek(3) != "nolock"
	case "window":
		return p.peek(2) == "as" && p.isName(1)
	case "qualify", "prewhere":
		return p.startsOperand(1) || p.peekKind(1) <= tokEnd
	case "lateral":
		return p.peek(1) == "view"
	case "values", "output":
		return p.has(batches) && (p.startsOperand(1) || p.at("output"))
	case "default":
		return p.peek(1) == "values"
	case "using":
		return p.peek(1) == "sample"
	}
	return p.atQueryTail()
}

// isFromColumn reports whether token i is a column named FROM, which no table can follow.
func (p *parser) isFromColumn(i int) bool {
	if !p.has(fromColumns) || p.trial || p.textAt(i) != "from" {
		return false
	}
	switch p.textAt(i + 1) {
	case "=", "<>", "!=", "<", ">", "<=", ">=", ",", ".", "as", "is":
		return true
	}
	return p.textAt(i+1) == ")" && (p.textAt(i-1) == "(" || p.textAt(i-1) == ",")
}

// atQueryTail reports whether the word at the cursor ends a SELECT block.
func (p *parser) atQueryTail() bool {
	switch p.text {
	case "union", "intersect", "except", "select", "create":
		return true
	case "with":
		return p.peek(1) != "(" || p.peek(3) != "as"
	case "minus", "inner", "left", "full", "outer":
		return p.atSetOperator()
	case "order", "sort", "cluster", "distribute":
		return p.peekAny(1, "by", "siblings") || p.at("order") && p.peekKind(1) <= tokEnd
	case "limit", "offset", "returning":
		return p.startsOperand(1) && p.peek(1) != "match_condition" || p.peek(1) == "*" || p.peekKind(1) <= tokEnd
	case "fetch":
		return p.peekAny(1, "first", "next") || p.peekKind(1) == tokNumber || p.has(batches)
	case "for":
		return p.peekAny(1, "update", "share", "no", "key", "read", "xml", "json", "browse")
	case "then":
		return p.peek(1) == "return"
	case "option":
		return p.peek(1) == "("
	case "settings":
		return p.atSettings()
	case "comment", "format":
		return p.atLastOption()
	case "lock":
		return p.peek(1) == "in"
	case "on":
		return p.peekAny(1, "conflict", "duplicate")
	case "loop", "do":
		return p.inLoopHead
	}
	return p.atNextStatement()
}

// atNextStatement reports whether another statement starts here although no
// semicolon came before it.
func (p *parser) atNextStatement() bool {
	if p.kind() != tokWord {
		return false
	}
	if p.worksheet && p.toks[p.pos].startsLine && p.atPlainStatement() {
		return true
	}
	switch p.text {
	case "create":
		return true
	case "copy":
		return p.toks[p.pos].startsLine && p.atCopyFromStdin()
	case "insert", "merge":
		return p.peekAny(1, "into", "overwrite") || p.has(batches) && p.peek(1) != "join"
	case "delete":
		return p.has(batches) || p.peek(1) == "from" && p.toks[p.pos].startsLine && p.peek(-1) != ","
	case "select", "update", "alter", "drop", "truncate", "declare", "set", "if", "else", "while", "begin", "end", "exec", "execute",
		"print", "return", "raiserror", "throw", "commit", "rollback", "save", "use", "grant", "deny", "revoke", "open", "close",
		"fetch", "deallocate", "break", "continue", "goto", "waitfor", "dbcc", "bulk", "backup", "restore", "checkpoint":
		return p.has(batches)
	}
	return p.has(batches) && p.atLabel()
}

// atPlainStatement reports whether the next words can only start a statement, though the first could be a name.
func (p *parser) atPlainStatement() bool {
	switch p.text {
	case "update":
		i := p.afterDottedName(p.pos + 1)
		return p.isName(1) && (p.textAt(i) == "set" || p.textAt(i+1) == "set" || p.textAt(i) == "as" && p.textAt(i+2) == "set") && !p.peekAny(-1, "key", "for", "do", "then")
	case "call":
		return p.isName(1) && p.textAt(p.afterDottedName(p.pos+1)) == "(" && !p.peekAny(1, "over", "between", "like")
	case "drop", "alter", "truncate":
		return p.peekAny(1, "table", "view") && p.isName(2)
	case "start":
		return p.peek(1) == "transaction" && p.peekKind(2) <= tokEnd
	}
	return false
}

// afterDottedName returns the index after the name that starts at token i.
func (p *parser) afterDottedName(i int) int {
	for i++; p.textAt(i) == "."; {
		i += 2
	}
	return i
}

// atCopyFromStdin tells COPY t FROM STDIN from a column named copy, with an alias.
func (p *parser) atCopyFromStdin() bool {
	i := p.afterDottedName(p.pos + 1)
	if p.textAt(i) == "(" {
		i = p.after(i)
	}
	return p.textAt(i) == "from" && p.textAt(i+1) == "stdin"
}

// atLabel reports whether a label, name followed by a colon, starts a line here.
func (p *parser) atLabel() bool {
	return p.peek(1) == ":" && p.touches(1) && p.toks[p.pos].startsLine && (p.peekKind(2) <= tokEnd || !p.touches(2))
}

// startsOperand reports whether an expression could start n tokens ahead. It
// leaves out signs, which are more likely to continue one.
func (p *parser) startsOperand(n int) bool {
	switch p.peekKind(n) {
	case tokWord:
		return !isReserved(p.peek(n)) && p.peek(n+1) != "by" || p.peekAny(n, "not", "case")
	case tokQuoted, tokHole, tokString, tokNumber, tokParam, tokOpen:
		return true
	}
	return p.peekAny(n, "?", ":", "%", "&") && (p.peek(n) == "?" || p.touches(n+1))
}

// isNiladic reports whether a word calls a function although it has no brackets.
func isNiladic(word string) bool {
	switch word {
	case "current_date", "current_time", "current_timestamp", "current_datetime", "localtime", "localtimestamp", "sysdate",
		"current_user", "session_user", "system_user", "current_role", "current_schema", "current_catalog",
		"utc_date", "utc_time", "utc_timestamp":
		return true
	}
	return false
}
