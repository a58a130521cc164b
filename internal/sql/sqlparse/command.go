package sqlparse

import (
	"strings"

	"github.com/tombcheck/tombcheck/lint/ast"
)

// command reads a statement that needs no grammar of its own.
func (p *parser) command() ast.Stmt {
	start := p.pos
	switch p.text {
	case "drop", "undrop":
		p.next()
		p.modifiers()
		return p.objectCommand(start)
	case "grant", "revoke", "deny":
		p.skipPrivileges()
	default:
		if !p.atCommand() {
			p.expected("a statement")
		}
		p.acceptWords("show", "create")
		p.seek(max(p.pos, start+1))
	}
	return p.commandRest(start)
}

// atCommand reports whether a command starts here. Where the first word could
// also start a sentence of prose, it looks further.
func (p *parser) atCommand() bool {
	switch p.text {
	case "commit", "rollback", "abort", "savepoint", "checkpoint", "vacuum", "analyze", "analyse", "reindex", "deallocate",
		"dbcc", "reconfigure", "revert", "leave", "iterate", "break", "continue", "exit", "resignal", "throw", "raise", "unlisten",
		"reset", "cluster":
		return true
	case "set", "unset", "show", "describe", "desc", "call", "print", "raiserror", "signal", "assert", "goto", "waitfor",
		"close", "fetch", "move", "listen", "notify", "discard", "release", "lock", "unlock", "refresh", "optimize",
		"pragma", "install", "attach", "detach", "kill", "flush", "msck", "fsck", "uncache", "reorg", "setuser", "await", "cancel":
		return p.peekKind(1) > tokEnd
	case "use":
		return p.peekAny(1, "database", "schema", "catalog", "role", "warehouse", "secondary", "namespace") || p.peekKind(1) > tokEnd && (!p.isName(2) || p.has(batches))
	case "system":
		return p.peekAny(1, "drop", "reload", "flush", "start", "stop", "sync")
	case "comment":
		return p.peekAny(1, "on", "if")
	case "start", "save":
		return p.peekAny(1, "transaction", "tran", "replica", "slave")
	case "end":
		return !p.inRoutine && (p.peekKind(1) <= tokEnd || p.peekAny(1, "transaction", "work"))
	case "null":
		return p.inRoutine
	case "put", "get", "list", "ls", "remove", "rm":
		return p.peekKind(1) == tokString || p.peekKind(1) == tokParam || p.peekAny(1, "diagnostics", "stacked", "current", "jar", "jars", "file", "files", "widget")
	case "load":
		return p.peekAny(1, "data", "xml", "index") || p.peekKind(2) <= tokEnd
	case "add":
		return p.peekAny(1, "jar", "jars", "file", "files", "archive", "signature")
	case "rename", "repair", "check", "checksum", "restore", "backup", "import", "export", "enable", "disable", "bulk", "clear",
		"convert", "generate", "reassign", "security", "force", "purge", "sync":
		return isObjectKind(p.peek(1)) || p.peekAny(1, "insert", "cache", "to", "label", "foreign", "install", "checkpoint", "binary", "log", "object", "local", "no_write_to_binlog", "symlink_format_manifest",
			"verifyonly", "headeronly", "filelistonly", "labelonly")
	}
	return false
}

// atSystemProcedure reports whether one of SQL Server's own procedures is called without EXEC, as
// the first statement of a batch may be. Any other name there is more likely to be prose.
func (p *parser) atSystemProcedure() bool {
	name := p.textAt(p.afterDottedName(p.pos) - 1)
	return p.has(batches|guessing) && p.kind() == tokWord && (p.pos == 0 || p.peekKind(-1) == tokEnd) &&
		(strings.HasPrefix(name, "sp_") || strings.HasPrefix(name, "xp_")) && name != "sp_executesql"
}

// objectCommand reads the rest of a CREATE, ALTER or DROP whose object holds no query of ours.
func (p *parser) objectCommand(start int) ast.Stmt {
	if !isObjectKind(p.text) && (p.kind() != tokHole || p.textAt(start) == "create") {
		p.expected("a kind of object, such as TABLE")
	}
	if p.next(); p.atEnd() && !p.peekAny(-1, "secret", "key") {
		p.expected("a name")
	}
	_ = p.acceptWords("if", "exists") || p.acceptWords("if", "not", "exists")
	return p.commandRest(start)
}

func isObjectKind(word string) bool {
	switch word {
	case "table", "tables", "view", "index", "schema", "database", "catalog", "namespace", "sequence", "type", "domain", "synonym",
		"function", "procedure", "proc", "routine", "macro", "aggregate", "operator", "cast", "trigger", "rule", "event", "task", "alert",
		"role", "user", "group", "login", "privileges", "owned", "authorization", "policy", "masking", "row", "rls", "tag", "secret",
		"extension", "language", "collation", "conversion", "text", "statistics", "tablespace", "server", "data", "publication",
		"subscription", "access", "transform", "large", "system", "session", "instance", "account", "warehouse", "resource", "stage",
		"file", "stream", "pipe", "flow", "share", "datashare", "storage", "api", "notification", "security", "network", "password",
		"authentication", "aggregation", "projection", "packages", "privacy", "join", "replication", "failover", "connection",
		"application", "streamlit", "notebook", "service", "compute", "image", "git", "listing", "cortex", "semantic", "dbt", "model",
		"volume", "location", "credential", "recipient", "provider", "variable", "bloomfilter", "search", "vector", "reservation",
		"capacity", "assignment", "project", "organization", "bi_capacity", "property", "library", "identity", "partition",
		"assembly", "certificate", "master", "symmetric", "asymmetric", "column", "xml", "primary", "queue", "contract", "message",
		"route", "endpoint", "workload", "availability", "stoplist", "logfile", "undo", "reference", "prepare", "all", "snapshot",
		"mapping", "metadata", "branch", "integration", "widget", "mcp", "dcm", "snowflake", "agent", "dictionary":
		return true
	}
	return false
}

// skipPrivileges passes the part of a GRANT in which statement keywords are only names of rights.
func (p *parser) skipPrivileges() {
	for !p.atAny("to", "from") && p.err == nil {
		if p.atEnd() {
			p.expected(`"to" or "from"`)
		}
		p.seek(p.after(p.pos))
	}
}

// commandRest skips to the end of a command. If it meets queries, the result is a block of them.
func (p *parser) commandRest(start int) ast.Stmt {
	var queries []ast.Stmt
	for open := 0; !p.atEnd() && (open > 0 || !p.atCommandEnd()); {
		switch {
		case p.isSubquery(p.pos) && open == 0 && p.peek(-1) == "as", p.at("select") && (p.startsOperand(1) && !p.peekAny(1, "to", "using") || p.peek(1) == "*" || !p.continuesCommand()), p.atWith():
			queries = append(queries, p.query())
		case p.isSubquery(p.pos):
			queries = append(queries, p.parenQuery())
		case p.pos == start+2 && p.textAt(start) == "set" && p.atAny("=", ":="):
			p.next()
			queries = append(queries, p.storedStatements(start+1)...)
		case p.atAny("grant", "revoke") && p.peek(-1) != "with" && p.peek(1) != "current":
			p.skipPrivileges()
		case p.at("select"): // the name of a right, as in a policy FOR SELECT
			p.next()
		case p.kind() == tokOpen && p.after(p.pos) > p.pos+1, p.at("case"):
			open++
			p.next()
		case open > 0 && (p.kind() == tokClose || p.at("end")):
			open--
			p.next()
		default:
			p.skip()
		}
	}
	if len(queries) > 0 {
		return &ast.Block{Span: p.span(start), Stmts: queries}
	}
	return &ast.Command{Span: p.span(start), Verb: p.textAt(start)}
}

// atCommandEnd reports whether a statement whose words are being skipped ends here.
func (p *parser) atCommandEnd() bool {
	switch {
	case p.atEnd() || p.closesGroup():
		return true
	case p.at("update") && p.toks[p.pos].startsLine && p.peekAny(2, "set", "."):
		return true
	case !p.has(batches):
		return p.atNextStatement() && !p.continuesCommand()
	case p.at("if"):
		return p.peek(1) != "exists" || p.peek(2) == "("
	case p.atAny("set", "drop"):
		return p.toks[p.pos].startsLine && !p.continuesCommand() && !p.peekAny(1, "(", "constraint", "column") || p.peekKind(1) == tokParam || p.peekAny(1, "table", "view")
	}
	return p.atWith() || p.atNextStatement() && !p.continuesCommand()
}

// continuesCommand reports whether the keyword at the cursor names an event, as in ON DELETE.
func (p *parser) continuesCommand() bool {
	if p.peekAny(1, "filter", "block") || p.atWords("create", "external", "database") {
		return true
	}
	switch p.peek(-1) {
	case "start", "stop":
		return p.at("update")
	case ")":
		return p.atWords("merge", "range")
	case "on":
		return p.atAny("delete", "update", "insert", "select") && (!p.has(batches) || p.peekAny(1, "cascade", "no", "set"))
	case "for", "after", "before", "of", "or", ",", "with", "delete", "update", "row", ".", "=":
		return true
	}
	return false
}

// clientCommand reads a line meant for psql, sqlcmd or the like.
func (p *parser) clientCommand() ast.Stmt {
	start := p.pos
	verb := strings.Fields(p.text)[0]
	if p.next(); verb == `\gexec` {
		return p.unknown(start, start, DynamicReason)
	}
	return &ast.Command{Span: p.span(start), Verb: verb}
}
