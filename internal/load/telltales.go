package load

import (
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/engine/lazy"
	"github.com/tombcheck/tombcheck/internal/load/script"
	"github.com/tombcheck/tombcheck/lint/ast"
)

// telltales are forms that only one dialect has. Many that look particular are
// not: Databricks has iff and timestamp_ntz, and DuckDB has int64 and arbitrary.
var telltales = byForm(map[ast.Dialect][]string{
	ast.BigQuery: {
		"safe_cast(", "safe_divide(", "safe_offset(", "safe_ordinal(", "generate_date_array(", "farm_fingerprint(",
		"logical_or(", "logical_and(", "timestamp_sub(", "_table_suffix", "_partitiontime", "_partitiondate", "any type",
	},
	ast.Databricks: {"lateral view", "using delta", "zorder by", "collect_list(", "collect_set(", "try_element_at(", "live table", "streaming table"},
	ast.DuckDB:     {"read_parquet(", "read_csv_auto(", "read_json_auto(", "struct_pack(", "list_transform(", "hugeint"},
	ast.MySQL:      {"innodb", "auto_increment", "longtext", "mediumtext", "utf8mb4"},
	ast.Postgres:   {"jsonb", "bigserial", "create extension", "jsonb_build_object(", "jsonb_agg(", "jsonb_array_elements("},
	ast.Redshift:   {"distkey", "sortkey(", "diststyle", "encode az64"},
	ast.Snowflake: {
		"lateral flatten", "object_construct(", "array_construct(", "to_timestamp_tz(", "div0(", "transient table",
		"try_to_decimal(", "boolor_agg(", "booland_agg(", "to_variant(",
	},
	ast.Trino: {"from_iso8601_timestamp(", "from_iso8601_date(", "approx_distinct(", "json_format(", "map_agg("},
	ast.TSQL: append([]string{"nolock", "set nocount", "ansi_nulls", "cross apply", "outer apply", "datetime2", "uniqueidentifier", "getutcdate("},
		everydayTSQL...),
})

// everydayTSQL is in nearly any script for SQL Server, so a few strays among another engine's would show it.
var everydayTSQL = []string{"dbo ]", "declare @", "begin try", "raiserror(", "scope_identity(", "sp_executesql"}

// bigQueryTable matches `project.dataset.table`. MySQL and Spark quote each part on its own.
var bigQueryTable = lazy.Regexp("^(from|join|table|view) `[\\w-]+\\.\\w+\\.[\\w*]+`$")

func byForm(forms map[ast.Dialect][]string) map[string]ast.Dialect {
	dialects := map[string]ast.Dialect{}
	for dialect, list := range forms {
		for _, form := range list {
			dialects[form] = dialect
		}
	}
	return dialects
}

// A clue is what one file's syntax says of its dialect.
type clue struct {
	dialect  ast.Dialect
	form     string
	mixed    bool // it has the telltales of several dialects
	everyday bool // it has only those of everydayTSQL
}

func (c clue) allows(d ast.Dialect) bool { return c.dialect == ast.Generic || c.dialect == d }

// openings has, for each first and last letter, a bit for each length of word that starts a
// telltale. It spares most tokens a search.
var openings = func() (lengths [1 << 10]uint64) {
	for form := range telltales {
		word := form[:strings.IndexAny(form+" ", " (")]
		lengths[ends(word)] |= 1 << len(word)
	}
	return lengths
}()

// ends makes a number of a word's first and last letters, whatever their case.
func ends(word string) int { return int(word[0]&31)<<5 | int(word[len(word)-1]&31) }

func mayOpen(token string) bool { return token != "" && openings[ends(token)]>>len(token)&1 != 0 }

func findClue(sql string) (found clue) {
	var earlier, previous string
	var hasDbo bool
	for token := range script.Tokens(sql) {
		if mayOpen(previous) || mayOpen(token) || token[0] == '`' {
			found.inspect(earlier, strings.ToLower(previous), strings.ToLower(token))
		}
		hasDbo = hasDbo || token == "." && strings.EqualFold(previous, "dbo")
		earlier, previous = previous, token
	}
	// Neither is enough: Liquibase ends MySQL's triggers with GO, and a schema keeps its name on a new engine.
	if found.dialect == ast.Generic && hasDbo && goLine().MatchString(sql) {
		return clue{dialect: ast.TSQL, form: "GO", everyday: true}
	}
	return found
}

var goLine = lazy.Regexp(`(?im)^[ \t]*go[ \t]*\r?$`)

// inspect notes a telltale that ends at the last of three tokens.
func (c *clue) inspect(earlier, previous, token string) {
	pair := previous + " " + token
	if token == "(" {
		pair = previous + token
	}
	// After a dot, a word is the team's own name for something.
	if dialect, ok := telltales[pair]; ok && earlier != "." {
		c.note(dialect, pair)
	} else if dialect, ok := telltales[token]; ok && previous != "." {
		c.note(dialect, token)
	} else if c.dialect != ast.BigQuery && token[0] == '`' && bigQueryTable().MatchString(pair) {
		c.note(ast.BigQuery, "`project.dataset.table`")
	}
}

func (c *clue) note(dialect ast.Dialect, form string) {
	everyday := slices.Contains(everydayTSQL, form)
	if c.dialect == ast.Generic || c.everyday && !everyday && c.dialect == dialect {
		c.dialect, c.form, c.everyday = dialect, strings.Replace(strings.TrimSuffix(form, "("), "dbo ]", "[dbo]", 1), everyday
	}
	c.mixed = c.mixed || c.dialect != dialect
}

func (c clue) choice() choice {
	return choice{dialect: c.dialect, reason: "from syntax such as " + c.form}
}

// prevailing returns the dialect that is shown by ten times as many files as all
// others together, and by at least enough. A wrong dialect is worse than none.
func prevailing(clues []clue, enough int) choice {
	counts, shown := map[ast.Dialect]int{}, 0
	for _, c := range clues {
		if c.dialect != ast.Generic {
			shown++
			if !c.mixed {
				counts[c.dialect]++
			}
		}
	}
	for _, c := range clues {
		if n := counts[c.dialect]; n >= enough && n >= 10*(shown-n) {
			return c.choice()
		}
	}
	return choice{}
}
