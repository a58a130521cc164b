package report

import "strings"

// FirstNames lists the first few of some names, and counts the others.
func FirstNames(names []string, few int) string {
	if len(names) <= few+1 { // "and 1 more" would save no room
		return strings.Join(names, ", ")
	}
	return strings.Join(names[:few], ", ") + " and " + number(len(names)-few) + " more"
}
