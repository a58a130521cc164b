package embedded

import (
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/engine/lazy"
	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/internal/load/query"
	"github.com/tombcheck/tombcheck/internal/load/script"
	"github.com/tombcheck/tombcheck/lint/ast"
)

var (
	// beforeItem matches the end of SQL that a whole entry of a list, or a whole condition, follows.
	beforeItem = lazy.Regexp(`(?i)(\b(select|and|or|not)|[,(])\s*$`)
	// afterSortKey matches the outline of a query up to the end of a key by which its result is sorted.
	afterSortKey = lazy.Regexp(`(?i) order by ([^;]* )?[^\s,;]+$`)
	// comparedHole matches a hole that something is compared with.
	comparedHole = lazy.Regexp(`(?i)([=<>]|\blike|\bin\s*\()\s*'?%?` + ast.HoleMark)
	// beforeSortKey matches the outline of a query up to the start of such a key, and afterLimit past its last clause.
	beforeSortKey = lazy.Regexp(`(?i) order by( [^;]* ,)?$`)
	afterLimit    = lazy.Regexp(`(?i) (limit|offset) [:$@]? ?(\w+|\?|` + ast.HoleMark + `)$`)
	// beforeAssignment matches the outline of an UPDATE up to the start of one, and afterAssignment what follows one.
	beforeAssignment = lazy.Regexp(`(?i)^update .* set( [^;]* ,)?$`)
	afterAssignment  = lazy.Regexp(`(?i)^\s*(,|where\b)`)
	// nameWithHole matches a column's name of which some is not known.
	nameWithHole = lazy.Regexp(`[\w."\x60]*(` + ast.HoleMark + `[\w."\x60]*)+`)
	// orderMatters matches what makes a sort choose rows, or ends it.
	orderMatters = lazy.Regexp(`(?i)\bdistinct\s+on\b|\b(limit|top)\s+1\b|\border\s+by\b[^()]*\b(select|union)\b`)
)

// withoutHarmlessHoles takes out the holes that can be neither a table, a column of the output nor
// a filter: a number or a parameter, the last sort of a query and its limit, and what an UPDATE sets.
func withoutHarmlessHoles(sql source.Text) source.Text {
	const reach, most = 40, 200
	if !strings.Contains(sql.String, ast.HoleMark) {
		return sql
	}
	var b source.Builder
	start, holes := 0, 0
	sortChoosesRows := orderMatters().MatchString(sql.String)
	if !sortChoosesRows {
		sql = withoutUnknownSortKeys(sql)
	}
	inserted := insertedValues(sql.String)
	for _, s := range sql.Segments {
		text, before := sql.String[start:s.End], sql.String[:start]
		if start = s.End; s.Hole() != "" {
			holes++
		}
		alone := s.Hole() != "" && holes < most && (s.End == len(sql.String) || !script.IsWordByte(sql.String[s.End]) && sql.String[s.End] != '.')
		switch {
		case alone && s.Hole() == unknownValue && beforeItem().MatchString(before[max(len(before)-reach, 0):]):
			b.Append(query.For(query.Value, s.At))
		case alone && inserted[len(before)]:
			b.Append(query.For(query.Value, s.At))
		case alone && (endsInSortKey(before) && !sortChoosesRows || followsLimit(sql.String, len(before), s.End)):
			b.Append(query.For(" ", s.At))
		case alone && isAssignment(before, sql.String[s.End:]):
			b.Write(text, s.Origin) // it is then the name of a column
			b.Append(query.For(" = "+query.Value, s.At))
		default:
			b.Write(text, s.Origin)
		}
	}
	return b.Text()
}

// followsLimit reports whether the text between two offsets ends a query, after its LIMIT or OFFSET.
func followsLimit(sql string, start, end int) bool {
	return end >= len(strings.TrimRight(sql, " \t\r\n;")) && afterLimit().MatchString(outline(sql[:start]))
}

// isAssignment reports whether what stands between two texts is a whole entry of an UPDATE's SET.
func isAssignment(before, after string) bool {
	return afterAssignment().MatchString(after) && isOutsideBrackets(before) && beforeAssignment().MatchString(outline(before))
}

func isOutsideBrackets(before string) bool {
	return strings.Count(before, "(") == strings.Count(before, ")")
}

// withoutUnknownSortKeys puts a value in place of each key of the last sort whose name is not known.
func withoutUnknownSortKeys(sql source.Text) source.Text {
	const most = 20
	from := max(strings.LastIndex(sql.String, "order by"), strings.LastIndex(sql.String, "ORDER BY"))
	if from < 0 {
		return sql
	}
	var b source.Builder
	done := 0
	for _, m := range nameWithHole().FindAllStringIndex(sql.String[from:], most) {
		start, end := from+m[0], from+m[1]
		if before := sql.String[:start]; isOutsideBrackets(before) && beforeSortKey().MatchString(outline(before)) {
			b.Append(sql.Slice(done, start))
			b.Append(query.For(query.Value, sql.Site(ast.Span{Start: start, End: end})))
			done = end
		}
	}
	b.Append(sql.Slice(done, len(sql.String)))
	return b.Text()
}

// insertStart matches an INSERT up to the items of its SELECT. The group holds its columns.
var insertStart = lazy.Regexp(`(?is)^\s*insert\s[^(]*\(([^()` + ast.HoleMark + `]*)\)\s*select\s`)

// insertedValues returns the offsets of the holes that are items of an INSERT's SELECT, if there are
// as many items as columns. Each is then one value.
func insertedValues(sql string) map[int]bool {
	m := insertStart().FindStringSubmatch(sql)
	if m == nil {
		return nil
	}
	holes, commas, depth, at, previous := map[int]bool{}, 0, 0, len(m[0]), ","
	for token := range script.Tokens(sql[at:]) {
		at += strings.Index(sql[at:], token)
		if depth == 0 && (strings.EqualFold(token, "from") || strings.EqualFold(token, "where")) {
			if commas == strings.Count(m[1], ",") {
				return holes
			}
			break
		}
		switch {
		case token == "(":
			depth++
		case token == ")":
			depth--
		case depth == 0 && token == ",":
			commas++
		case depth == 0 && token == ast.HoleMark && previous == ",":
			holes[at] = true
		}
		at, previous = at+len(token), token
	}
	return nil
}

// endsInSortKey reports whether SQL ends, outside brackets, in a whole key of an ORDER BY and a space.
func endsInSortKey(sql string) bool {
	if sql == "" || sql[len(sql)-1] > ' ' || !isOutsideBrackets(sql) {
		return false
	}
	shape := outline(sql)
	last := strings.ToLower(shape[strings.LastIndexByte(shape, ' ')+1:])
	isKey := last == ")" || last != "" && (script.IsWordByte(last[0]) || last[0] == '"' || last[0] == '`')
	keywords := []string{"limit", "offset", "case", "when", "then", "else", "and", "or", "not", "in", "like", "first", "next"}
	return isKey && !slices.Contains(keywords, last) && afterSortKey().MatchString(shape)
}

// hidesStructure reports whether SQL has a hole that does not plainly stand as a value.
func hidesStructure(sql string) bool {
	return strings.Count(sql, ast.HoleMark) > len(comparedHole().FindAllStringIndex(sql, -1))
}
