package naming

import (
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/lint/facts"
)

const (
	// numberEndings end the keys of many older systems, and much else.
	numberEndings list = "_no _num _number _nbr _nr _code _cd number"
	// keyStarts begin them in other languages, as in cod_cliente and idproducto. The longer come first.
	keyStarts list = "codigo_ codigo cod_ cod cd_ co_ num_ nro_ nr_ pk_ id"
	// tableStarts can precede what a table's rows are, and gluedTableStarts do so with no underscore.
	tableStarts      list = gluedTableStarts + " t d m mst stg vw v"
	gluedTableStarts list = "tbl tb dim"
	dimensionWords   list = "dimension dim d"
	// tableEndings can follow what a table's rows are, as in order_header.
	tableEndings list = "hdr header head master mast mst dim dimension base int stg view v vw d tbl table data info record all raw"
)

// A KeyClue is how sure it is that a column is a table's key.
type KeyClue uint8

// The clues, from the weakest.
const (
	NoKey KeyClue = iota
	LikelyKey
	SureKey
)

// ClueOfKey is a looser test than [IsKey], for judging what a query does with a table.
// po_no is likely to be the key of erp_po_hdr, and cod_cliente is that of tb_cliente.
func ClueOfKey(r *facts.Relation, column string) KeyClue {
	if IsKey(r, column) || IsUniversalID(r, column) {
		if mayLinkOthers(r, column) {
			return LikelyKey
		}
		return SureKey
	}
	entity := singular(strings.Join(Words(looseEntityOfKey(column)), ""))
	if entity == "" {
		return NoKey
	}
	words := Words(Bare(r.Name))
	for len(words) > 1 && tableEndings.has(words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	for len(words) > 1 && tableStarts.has(words[0]) {
		words = words[1:]
	}
	const shortest = 3 // of the abbreviations, as "cust" is of "customer"
	switch table := singular(strings.Join(words, "")); {
	case isSameNoun(entity)(table), strings.HasSuffix(table, entity) && gluedTableStarts.has(strings.TrimSuffix(table, entity)):
		return SureKey
	case len(entity) > 1 && strings.HasSuffix(table, entity), len(entity) >= shortest && len(words) == 1 && isShortFor(entity, table):
		return LikelyKey
	}
	return NoKey
}

// isShortFor reports whether a word starts another, as "cust" does "customer". The bounds keep out compounds such as "orderline".
func isShortFor(short, word string) bool {
	const longest = 4
	return len(short) <= longest && len(word) <= 2*longest && strings.HasPrefix(word, short)
}

// looseEntityOfKey returns what a column is the key, the number or the code of, or "".
func looseEntityOfKey(column string) string {
	if entity, ok := EntityOfKey(column); ok {
		return entity
	}
	var entity string
	var ok bool
	if numberEndings.any(func(ending string) bool { entity, ok = strings.CutSuffix(column, ending); return ok }) ||
		keyStarts.any(func(start string) bool { entity, ok = strings.CutPrefix(column, start); return ok }) {
		return entity
	}
	return ""
}

// mayLinkOthers reports whether a table could pair the rows of two others, as customer_tags does
// with customer_id and tag_id, so that the column is the key of the second.
func mayLinkOthers(r *facts.Relation, column string) bool {
	entity, named := EntityOfKey(column)
	words := Words(Bare(r.Name))
	if !named || len(r.Key) > 0 || len(words) < 2 || !isSameNoun(entity)(singular(words[len(words)-1])) {
		return false
	}
	return r.Column(singular(words[len(words)-2])+strings.TrimPrefix(column, entity)) != nil
}

// IsOwnID is like [IsKey], and also sees through what surrounds a table's name, as with OrderID in tblOrder.
// A number or a code will not do: after a delete, a new row often takes it again.
func IsOwnID(r *facts.Relation, column string) bool {
	_, isID := EntityOfKey(column)
	return IsKey(r, column) || isID && ClueOfKey(r, column) == SureKey
}

// IsNamedFor reports whether a key has a table's whole name, as customer_id has that of customers and not of vip_customers.
func IsNamedFor(column string, r *facts.Relation) bool {
	entity, ok := EntityOfKey(column)
	return ok && isSameNoun(singular(strings.Join(Words(entity), "")))(singular(strings.Join(Words(Bare(r.Name)), "")))
}

// MayKeepVersions reports whether a table is named as a dimension or a history is.
func MayKeepVersions(r *facts.Relation) bool {
	return slices.ContainsFunc(Words(Bare(r.Name)), func(word string) bool {
		return dimensionWords.has(word) || historySuffixes.has(word) || strings.HasPrefix(word, "dim") || strings.HasPrefix(word, "scd")
	})
}

// IsSurrogateKey reports whether a column is named as a dimension's own key is by Kimball's convention,
// like customer_key in dim_customer or CustomerKey in DimCustomer, and no other column has a better claim.
func IsSurrogateKey(r *facts.Relation, column string) bool {
	entity, isKey := strings.CutSuffix(strings.Join(Words(column), ""), "key")
	if !isKey || entity == "" || len(r.Key) > 0 {
		return false
	}
	table := strings.Join(Words(Bare(r.Name)), "")
	isNamedFor := func(rest string, found bool) bool { return found && isSameNoun(entity)(singular(rest)) }
	return dimensionWords.any(func(word string) bool {
		return isNamedFor(strings.CutPrefix(table, word)) || isNamedFor(strings.CutSuffix(table, word))
	}) && !slices.ContainsFunc(r.Columns, func(c *facts.Column) bool { return IsVersionKey(r, c.Name) })
}
