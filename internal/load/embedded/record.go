package embedded

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// maxFields bounds an object that is followed. A larger one is data.
const maxFields = 300

// asField returns a value as a record keeps it. Records that each hold the last one twice
// would grow without end, so it keeps only a few fields of its own.
func (v value) asField() value {
	const most = 30
	if v.sources = nil; v.countFields() > most {
		v.fields = nil
	}
	return v
}

func (v value) countFields() int {
	n := len(v.fields)
	for _, field := range v.fields {
		n += field.countFields()
	}
	return n
}

// record reads an object or a dictionary whose braces open at a token.
func (r *reader) record(open int) value {
	v := r.unknown(r.span(open, r.after(open)))
	fields := map[string]value{}
	for start, end := range r.commaSeparated(open) {
		key, field := strings.Trim(r.at(start).text, `"'`), nowhere()
		switch colon := r.find(":", start, end); {
		case len(fields) >= maxFields || r.at(start).text == "..." || r.at(start).text == "*" || r.indents && r.find("for", start, end) > 0:
			return v
		case end == start+1 && !r.indents: // { where }
			field = r.argument(start, end)
		case colon > 0:
			if field = r.argument(colon+1, end); colon > start+1 || r.indents && r.at(start).kind != stringToken {
				key = "?" + strconv.Itoa(start) // only a choice among all can find it
			}
		}
		if !field.isKnown() {
			field = field.placedAt(r.code.Site(r.span(start, end)))
		}
		fields[key] = field.asField()
	}
	if len(fields) > 0 {
		v.fields = fields
	}
	return v
}

// tuple reads the values with commas between them from a token on. It is the first, and has them all as fields.
func (r *reader) tuple(start int) value {
	end := r.valueEnd(start)
	if r.indents && r.at(start).text == "(" && r.after(start) == end && r.find(",", start+1, end-1) > 0 {
		start, end = start+1, r.find(",", start+1, end-1)
	}
	first := r.argument(start, end)
	if r.at(end).text != "," || r.at(r.bracket()).text == "(" {
		return first
	}
	fields := map[string]value{"0": first.asField()}
	for r.at(end).text == "," && len(fields) < maxForms {
		start, end = end+1, r.valueEnd(end+1)
		fields[strconv.Itoa(len(fields))] = r.argument(start, end).asField()
	}
	first.fields = fields
	return first
}

// partOf reads .name, [key] or .get(key) after a record, from a token on. The end is 0 if it finds no field.
func (r *reader) partOf(record value, i int) (v value, end int) {
	if record.fields == nil {
		return value{}, 0
	}
	found := false
	switch t, name := r.at(i), r.at(i+1).text; {
	case t.text == "[" && t.partner > i:
		v, found = r.field(record, i+1, t.partner)
		end = t.partner + 1
	case t.text != "." && t.text != "?.":
	case name == "get" && r.at(i+2).text == "(" && r.at(i+2).partner > i:
		end = r.after(i + 2)
		if comma := r.find(",", i+3, end-1); comma < 0 {
			v, found = r.field(record, i+3, end-1)
		} else if v, found = r.field(record, i+3, comma); found {
			v = oneOf(v, r.argument(comma+1, end-1))
		}
	default:
		v, found = record.fields[name]
		end = i + 2
	}
	if !found || !v.tells() && !isBindable(v.reason()) {
		return value{}, 0
	}
	return v, end
}

// field returns the field of a record that the tokens from start up to end name. If they are
// not known, it is any of the fields.
func (r *reader) field(record value, start, end int) (v value, found bool) {
	if end == start+1 && r.at(start).kind == stringToken {
		v, found = record.fields[strings.Trim(r.at(start).text, `"'`)]
		return v, found && r.afford(v.forms())
	}
	if v, found = record.fields[r.at(start).text]; found && isNumber(r.at(start)) {
		return v, r.afford(v.forms())
	}
	var all []value
	for _, key := range slices.Sorted(maps.Keys(record.fields)) {
		if all = append(all, record.fields[key]); !record.fields[key].tells() || len(all) > maxForms {
			return value{}, false
		}
	}
	v = oneOf(all...)
	return v, r.afford(v.forms())
}

func isNumber(t token) bool { return t.kind == wordToken && '0' <= t.text[0] && t.text[0] <= '9' }

// sharedFields returns the fields that all of some records have, each with the forms that it has in any.
func sharedFields(records []value) (fields map[string]value) {
	if slices.ContainsFunc(records, value.isList) {
		return nil // they can differ in length
	}
	for key := range records[0].fields {
		var all []value
		for _, record := range records {
			if field, found := record.fields[key]; found {
				all = append(all, field)
			}
		}
		if len(all) < len(records) {
			continue
		}
		if fields == nil {
			fields = map[string]value{}
		}
		fields[key] = oneOf(all...)
	}
	return fields
}

// unpack follows const { a, b: c } = value from its brace, and returns 0 for any other statement.
func (r *reader) unpack(open int) int {
	equals := r.after(open)
	if r.at(open).text != "{" || r.at(equals).text != "=" || r.at(open-1).text != "const" && r.at(open-1).text != "let" {
		return 0
	}
	record, _ := r.wholeValue(equals + 1)
	for start, end := range r.commaSeparated(open) {
		target := start
		if r.at(start+1).text == ":" {
			target += 2
		}
		field, found := record.fields[r.at(start).text]
		if !found || target+1 != end {
			field = r.unknown(r.span(start, end))
		}
		if r.at(target).kind == wordToken {
			r.scope.declare(r.at(target).text)
			r.set(r.at(target).text, target, equals+1, field)
		}
	}
	return equals + 1
}

// changedNames returns the names of the variables that are changed in ways which are not followed:
// through a field or an index, or as Python's globals.
func (ts tokens) changedNames() map[string]bool {
	changed := map[string]bool{}
	for i, t := range ts {
		end := i + 1
		switch next := ts.at(end).text; {
		case t.kind != wordToken:
			continue
		case t.text == "global" || t.text == "nonlocal":
			for ; !ts.at(end).startsLine; end++ {
				changed[ts.at(end).text] = true
			}
			continue
		case next == "[" && ts.after(end) > end+2:
			end = ts.after(end)
		case next == ".":
			end += 2
		default:
			continue
		}
		operator := ts.at(end).text
		callsSetter := operator == "(" && slices.Contains([]string{"update", "setdefault"}, ts.at(end-1).text)
		if operator == "=" || operator == "+=" || callsSetter {
			changed[t.text] = true
		}
	}
	return changed
}
