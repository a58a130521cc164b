package naming

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"github.com/tombcheck/tombcheck/lint/facts"
)

// A Sense is what a word says of a row.
type Sense uint8

// The senses.
const (
	Deleted      Sense = iota + 1
	Withdrawn          // archived, cancelled or the like, which some reports want and others do not
	Active             // in use, which is most often a fact of the business
	Version            // it is, or is no longer, the current version
	VersionStart       // when the version began
	RecordState        // one of several states of the record, in the system's own codes
)

// A MarkerName is what a column's name says of it as a marker.
type MarkerName struct {
	Sense Sense
	// Plain is set if the word has no other meaning.
	Plain bool
	// Inverted is set if the column is true on live rows.
	Inverted bool
	// Time and Flag are set if the name shows the column's type.
	Time, Flag bool
	// Word is the word that has the sense. Others are those that are not understood, as
	// "invoice" is in is_invoice_deleted.
	Word, Others string
	// Rows is what to call the marked rows, if the word cannot describe them.
	Rows string
}

type markerWord struct {
	MarkerName
	needsType bool
	words     list
}

// stemLength is how many bytes of a word the index goes by. No word is shorter.
const stemLength = 3

// markerIndex finds the entries that can start at a place in a name, the longest first.
var markerIndex = sync.OnceValue(func() map[string][]markerWord {
	index := map[string][]markerWord{}
	for _, entry := range markerWords {
		for word := range strings.FieldsSeq(string(entry.words)) {
			entry.Word = word
			index[word[:stemLength]] = append(index[word[:stemLength]], entry)
		}
	}
	for _, entries := range index {
		slices.SortStableFunc(entries, func(a, b markerWord) int { return len(b.Word) - len(a.Word) })
	}
	return index
})

// Marker reads a column's name as a marker's. Letter case does not survive a warehouse,
// so DateDeleted, date_deleted and datedeleted are all one name.
func Marker(column string) (MarkerName, bool) {
	if len(column) < stemLength && shortMarkers.has(strings.ToLower(column)) {
		return MarkerName{Sense: Deleted, Word: strings.ToLower(column)}, true
	}
	if !mayHaveMarkerWord(column) {
		return MarkerName{}, false
	}
	words := plainWords(column)
	joined := strings.Join(words, "")
	for start := 0; start+stemLength <= len(joined); start++ {
		for _, entry := range markerIndex()[joined[start:start+stemLength]] {
			if !strings.HasPrefix(joined[start:], entry.Word) {
				continue
			}
			if name, ok := entry.around(words, start); ok {
				return name, true
			}
		}
	}
	return MarkerName{}, false
}

// markerStems tells, by the number that stemOf gives, which stems markerIndex can have.
var markerStems = sync.OnceValue(func() *[1 << 15]bool {
	var stems [1 << 15]bool
	for stem := range markerIndex() {
		stems[stemOf([]byte(stem))] = true
	}
	return &stems
})

func stemOf(letters []byte) int {
	return int(letters[0]&31)<<10 | int(letters[1]&31)<<5 | int(letters[2]&31)
}

// mayHaveMarkerWord turns away most names without allocating. It runs for every column.
func mayHaveMarkerWord(name string) bool {
	var space [128]byte
	letters := space[:0]
	for i := range len(name) {
		if lower := name[i] | ('a' - 'A'); name[i] > unicode.MaxASCII {
			return true
		} else if 'a' <= lower && lower <= 'z' {
			letters = append(letters, lower)
		}
	}
	for stems := markerStems(); len(letters) >= stemLength; letters = letters[1:] {
		if !stems[stemOf(letters)] {
			continue
		}
		for _, entry := range markerIndex()[string(letters[:stemLength])] {
			if len(entry.Word) <= len(letters) && string(letters[:len(entry.Word)]) == entry.Word {
				return true
			}
		}
	}
	return false
}

// plainWords splits a name into its runs of letters, without their accents.
func plainWords(name string) []string {
	if strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII }) {
		name, _, _ = transform.String(transform.Chain(norm.NFD, runes.Remove(runes.Predicate(isAccent)), norm.NFC), name)
	}
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
}

// isAccent leaves out the marks of other scripts, which make another letter.
func isAccent(r rune) bool { return '\u0300' <= r && r <= '\u036f' }

// around reads the rest of a name, in which the entry's word starts at an offset.
func (entry markerWord) around(words []string, start int) (MarkerName, bool) {
	// A shorter word turns up inside others by chance, as "del" does in "model".
	const distinctive = 7
	name, end := entry.MarkerName, start+len(entry.Word)
	var others []string
	if entry.Sense == Version && entry.Inverted && namesStateAlone(words) {
		return name, false // current_status holds a status, and says nothing of versions
	}
	for offset := 0; len(words) > 0; offset, words = offset+len(words[0]), words[1:] {
		word := words[0]
		before, after := word[:min(max(start-offset, 0), len(word))], word[min(max(end-offset, 0), len(word)):]
		for i, part := range []string{before, after} {
			glued := part != word
			switch {
			case i == 1 && glued && verbs.has(part):
				return name, false // "cancer" is not "canc" and the Nordic for "is"
			case part == "" || name.readAffixes(part):
			case unrelatedWords.has(part), glued && (i == 1 || len(entry.Word) < distinctive):
				return name, false
			case i == 0 && offset+len(part) == start && !name.Flag && isPlural(part):
				return name, false // files_deleted is a count
			default:
				others = append(others, part)
			}
		}
	}
	name.Others = strings.Join(others, "_")
	typed := name.Time || name.Flag
	// "current" and "del" are common words, and speak of a row only alone or as a flag.
	vague := len(others) > 0 && !name.Flag && (len(entry.Word) < 4 || name.Inverted)
	return name, (typed || !entry.needsType) && !vague && (!name.Time || !entry.Inverted)
}

func isPlural(word string) bool {
	return len(word) > 3 && singular(word) != word && !strings.HasSuffix(word, "is")
}

// readAffixes reports whether a word is made of up to three that are understood, and if
// so notes what they say.
func (n *MarkerName) readAffixes(word string) bool {
	parts := splitAffixes(word, 3)
	for _, part := range parts {
		n.Flag = n.Flag || flagWords.has(part) && (part != "est" || !n.Time)
		n.Time = n.Time || timeWords.has(part)
		n.Inverted = n.Inverted != notWords.has(part)
	}
	return parts != nil
}

var isAffix = set(timeWords, flagWords, emptyWords, notWords)

func splitAffixes(word string, most int) []string {
	if isAffix[word] {
		return []string{word}
	}
	for n := len(word) - 2; n >= 2 && most > 1; n-- {
		if isAffix[word[:n]] {
			if rest := splitAffixes(word[n:], most-1); rest != nil {
				return append(rest, word[:n])
			}
		}
	}
	return nil
}

// IsAbout reports whether a marker's name is about the rows of a table, and not some
// other thing: it has no other words, or they are in the table's name.
func (n MarkerName) IsAbout(r *facts.Relation) bool {
	table := strings.Join(plainWords(r.Identifier+" "+Bare(r.Name)), "")
	return !slices.ContainsFunc(Words(n.Others), func(word string) bool {
		return !strings.Contains(table, strings.TrimSuffix(singular(word), "y"))
	})
}

// IsNoun reports whether the name is like delete_flag, and not a statement such as is_deleted.
func (n MarkerName) IsNoun() bool { return deleteNouns.has(n.Word) }

// SameEvent reports whether two names are of one event, as a flag's and its date's are.
func (n MarkerName) SameEvent(m MarkerName) bool {
	root := func(word string) string {
		word = strings.TrimPrefix(word, "is")
		return word[:min(len(word), stemLength)]
	}
	return n.Sense == m.Sense && n.Others == m.Others && (n.Sense == Version || root(n.Word) == root(m.Word))
}

// State reads a value such as 'DELETED' or 'log_del', in a column that holds a state.
func State(column, value string) (Sense, bool) {
	holdsState := slices.ContainsFunc(plainWords(column), namesState)
	// Elsewhere a D is as likely to be a debit.
	if HoldsOperation(column) && strings.EqualFold(value, "d") && logWords.any(func(word string) bool { return strings.Contains(column, word) }) {
		return Deleted, true
	}
	if !holdsState && !HoldsOperation(column) {
		return 0, false
	}
	name, ok := Marker(value)
	return name.Sense, ok && !name.Inverted && name.Others == "" && (name.Sense == Deleted || name.Sense == Withdrawn)
}

func namesState(word string) bool {
	return stateWords.has(word) || strings.Contains(word, "status") || strings.HasSuffix(word, "state")
}

// namesStateAlone reports whether a name has a word for a state, and none that makes it a flag, as is_current_stage has.
func namesStateAlone(words []string) bool {
	makesFlag := func(word string) bool { return flagWords.has(word) && !namesState(word) }
	return slices.ContainsFunc(words, namesState) && !slices.ContainsFunc(words, makesFlag)
}

// HoldsOperation reports whether a column is named for saying which change a row of a log records.
func HoldsOperation(column string) bool {
	words := plainWords(column)
	return operationWords.hasAny(words) || operationWords.has(strings.Join(words, ""))
}

// NamesDeleter reports whether a column says who did what a marker records, as deleted_by does.
func (n MarkerName) NamesDeleter(column string) bool {
	rest, ok := strings.CutPrefix(strings.ReplaceAll(column, "_", ""), n.Word+"by")
	return ok && n.Word != "" && (rest == "" || rest == "id" || rest == "user" || rest == "userid")
}

// DescribesMarker reports whether a column's description says that it marks deleted rows.
func DescribesMarker(description string) bool {
	text := strings.Join(plainWords(description), " ")
	return deletePhrases.any(func(phrase string) bool { return strings.Contains(text, strings.ReplaceAll(phrase, "_", " ")) })
}

const deletePhrases list = `soft_delet softdelet logically_delet logical_delet record_is_deleted record_was_deleted record_has_been_deleted
	row_is_deleted row_was_deleted row_has_been_deleted borrado_logico exclusao_logica suppression_logique cancellazione_logica`

// DeclaredMarker reads the name of a column that the user calls a marker, whatever its words.
func DeclaredMarker(column string) MarkerName {
	name, ok := Marker(column)
	if words := plainWords(column); !ok {
		name = MarkerName{Time: timeWords.hasAny(words), Flag: flagWords.hasAny(words)}
		name.Inverted = !name.Time && liveWords.hasAny(words) && !notWords.hasAny(words)
	}
	return name
}
