package naming

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/tombcheck/tombcheck/internal/engine/lazy"
)

const (
	// clauseStarts end the part of a description that says what a column is.
	clauseStarts list = `as that who which whose when where if used from in at on for associated provided entered
		que en para em qui dans pour die im fuer che nel dat voor`
	// questions start the description of a flag or a count.
	questions list = "whether indicates indicator flag boolean true count"
)

var startsClause = set(clauseStarts)

// A Description is what the first words of a column's documentation say.
type Description struct {
	// Category is set if they name personal data, as "The patient's date of birth" does.
	Category     string
	Pseudonymous bool
	// Impersonal is set if they say that it is a flag, a count, or the name or address of a thing.
	Impersonal bool
	// CouldNameFirm is as in the function of that name.
	CouldNameFirm bool

	owner token
}

// Describe reads the documentation of a table's column. Prose mentions personal data in passing,
// so only a first clause that is wholly made of known words counts.
func Describe(text string, table *Table) Description {
	const longest = 120 // bytes of a first clause
	text = text[:min(len(text), longest)]
	if before, rest, found := strings.Cut(text, "("); found {
		_, after, _ := strings.Cut(rest, ")")
		text = before + after
	}
	if end := strings.IndexAny(text, ".,;:({"); end >= 0 {
		text = text[:end]
	}
	if text == "" {
		return Description{}
	}
	var clause strings.Builder
	clause.Grow(len(text) + 1)
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), partsWords) {
		if clause.Len() == 0 && questions.has(word) {
			return Description{Impersonal: true}
		}
		if startsClause[word] {
			break
		}
		clause.WriteString(word)
		clause.WriteByte(' ')
	}
	var space [mostWords]token
	tokens := tokenize(space[:0], clause.String())
	if n := len(tokens); n > 1 && tokens[n-1].is(nobody) && tokens[n-1].category == "" {
		tokens = slices.Insert(tokens[:n-1], 0, tokens[n-1]) // "name of the product" as "product name"
	}
	p, ok := parsePhrase(tokens)
	if !ok || p.measures || slices.Contains(tokens, token{}) {
		return Description{}
	}
	d := Description{owner: p.owner, Pseudonymous: p.hashed, CouldNameFirm: p.couldNameFirm()}
	switch {
	case p.owner.is(nobody):
		d.Impersonal = p.term.strength < sure
	case !p.owner.is(anIndividual|aWorker) && table.owns(p.term):
	case p.namesPerson(), p.term.strength == sure && !p.qualified:
		d.Category = p.term.category
	}
	return d
}

// These make up what a description calls a delete marker.
const (
	deletionTerms list = `delete deleted deletion 删除 刪除 削除 삭제 удаления удаление удален удалена
		borrado eliminado eliminación exclusão excluido suppression supprime losch loesch geloscht geloescht
		cancellazione verwijderd silindi silinme usuniecia`
	markerTerms list = `soft logical logically flag indicator marker whether is has been was this the record row
		是否 已 被 逻辑 邏輯 软 軟 标志 标记 标识 標誌 標記 状态 位 論理 フラグ 区分 済み 여부 플래그 논리 признак флаг пометка на
		logico logica logique logisch de di indicador indicateur marca kennzeichen mi flaga`
)

var markerTitle = lazy.Regexp(func() string {
	anyOf := func(l list) string { return "(" + strings.Join(plainWords(string(l)), "|") + ")" }
	word, other := anyOf(deletionTerms), anyOf(markerTerms)
	return "^(" + other + "+" + word + other + "*|" + word + other + "+)$"
}())

// CallsItMarker reports whether a description starts by calling its column a delete marker, as
// "Soft delete flag" and "是否删除" do. "Whether the file is deleted" may be about something else.
func CallsItMarker(column, description string) bool {
	ideographs := false
	end := strings.IndexFunc(description, func(r rune) bool {
		ideographs = ideographs || unicode.Is(unicode.Han, r)
		// The codes follow with no punctuation, as in 是否删除 Y是 N否.
		return unicode.IsDigit(r) || strings.ContainsRune(".,;:(?。，；：（？", r) || ideographs && r < unicode.MaxASCII && unicode.IsLetter(r)
	})
	if end >= 0 {
		description = description[:end]
	}
	const longest = 80 // bytes
	return description != "" && len(description) <= longest && markerTitle().MatchString(strings.Join(plainWords(description), "")) &&
		!unrelatedWords.hasAny(plainWords(column)) // deleted_by says who did it
}

var (
	// zeroIsDeleted matches both codes, each before its meaning.
	zeroIsDeleted = codesPattern(`\b0~GONE~1~\pL|\b1~\pL+~0~GONE|是否删除~0~是`)
	// zeroIsLive matches that code before or after its meaning.
	zeroIsLive = codesPattern(`\b0~LIVE~1~GONE|LIVE~0~GONE~1`)
)

func codesPattern(pattern string) func() *regexp.Regexp {
	return lazy.Regexp("(?i)" + strings.NewReplacer(
		"~", `[\s\pP=]*`, "GONE", "(已?[删刪削]除|deleted)", "LIVE", "(正常|有效|存在|否|未[删刪削]除|live|normal|active|not deleted)",
	).Replace(pattern))
}

// MeaningOfZero reports what a flag's description says of 0, as "0 deleted, 1 normal" does, if it lists the codes.
func MeaningOfZero(description string) (deleted, listed bool) {
	if description == "" {
		return false, false
	}
	if zeroIsLive().MatchString(description) {
		return false, true
	}
	deleted = zeroIsDeleted().MatchString(description)
	return deleted, deleted
}
