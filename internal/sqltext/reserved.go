package sqltext

import "strings"

// reserved lists the words that some dialect refuses as a bare name. To quote one
// where it is not reserved does no harm, so one list serves all.
const reserved = " add all alter analyse analyze and anti any array as asc asof assert_rows_modified asymmetric at authorization" +
	" backup begin between binary both break browse bulk by call cascade case cast change check checkpoint close cluster collate" +
	" collation column commit compute concurrently condition connect connection constraint contains continue convert create" +
	" credentials cross cube current current_catalog current_date current_role current_schema current_time current_timestamp" +
	" current_user cursor database databases deallocate declare default deferrable define delete delta deny desc describe disable" +
	" distinct div do double drop dump each else empty enable encode encrypt encryption end enum escape except exclude exec execute" +
	" exists exit explain explicit external extract false fetch file following for force foreign freeze from full function goto" +
	" grant group grouping groups hash having identity if ignore ilike in increment index initially inner insert intersect interval" +
	" into is isnull issue join key keys kill lag language lateral lead leading left like limit lines load localtime localtimestamp" +
	" lock long lookup match merge minus mod national natural new no not notnull null nulls of off offline offset old on only open" +
	" option or order organization out outer over overlaps partition percent permissions pivot placing plan preceding precision" +
	" primary print proc procedure proto public qualify range rank raw read recursive references regexp release rename repeat" +
	" replace require respect restore restrict return returning revoke right rlike rollback rollup row rows rule sample save schema" +
	" select semi session_user set show signal similar snapshot some sql start statistics struct symmetric sysdate system" +
	" system_user table tablesample tag then timestamp to top trailing tran transaction treat trigger true truncate unbounded" +
	" union unique unnest unpivot update usage use user using values variadic verbose view wallet when whenever where while window" +
	" with within without write xor "

// isReserved reports whether a word of letters, digits and underscores is reserved.
func isReserved(word string) bool { return strings.Contains(reserved, " "+strings.ToLower(word)+" ") }
