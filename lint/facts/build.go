package facts

// A Build says how a dbt model or snapshot is materialised.
type Build struct {
	Materialized string   // "view", "table", "incremental", "ephemeral", "snapshot" or a custom name
	UniqueKey    []string // columns or expressions, as configured
	Strategy     string   // the incremental or snapshot strategy; empty for the default
	// NoFullRefresh is set if it is, or may be, configured to ignore a full refresh.
	NoFullRefresh bool

	// HardDeletes is what a snapshot does when a row vanishes: "ignore",
	// "invalidate" or "new_record".
	HardDeletes string
	// ValidToCurrent is the SQL that a snapshot writes in place of NULL to end a current row.
	ValidToCurrent string
	// MetaColumns renames a snapshot's own columns, such as dbt_valid_to.
	MetaColumns map[string]string
}

// A Source is a group of tables that one loader writes, as dbt declares it.
type Source struct {
	Name     string
	Loader   string
	Location Location // of its name
}

// An Exposure is a use of the warehouse outside it, such as a dashboard or a
// reverse-ETL sync.
type Exposure struct {
	Name     string
	Type     string
	Owner    string
	URL      string
	Location Location
}

// A ColumnTest is a dbt data test on a column.
type ColumnTest struct {
	Name string // without its package, such as "not_null"
	// Values are the values of accepted_values, or the expression of a test that has one.
	Values []string
}

// A Gap is something that could not be read, and that could bear on the result.
type Gap struct {
	Location Location
	Reason   string
}
