package fixes

import "database/sql"

const (
	twice    = "select id from users"   // want `deleted rows`
	base     = "select id from users"   // want `deleted rows`
	Exported = "select id from users"   // want `deleted rows`
	prefix   = "select name from users" // want `deleted rows`
)

func queries(db *sql.DB) {
	db.Query("select id from users where id = $1") // want `deleted rows`
	db.Query("select id\nfrom users")              // want `deleted rows`
	db.Query("select \"u\".id from users \"u\"")   // want `deleted rows`
	db.Query("select id from users " +             // want `deleted rows`
		"where id = 1 or " +
		"id = 2")
	db.Query("select id from crm.deal where not\t" + "_fivetran_deleted order by id") // want `null-unsafe-delete-flag`
	db.Query("select 1 from users `u`" + ` where id = 1`)                             // want `deleted rows`
	// want +2 `deleted rows`
	db.Query(`select id
		from users`)

	db.Query(twice)
	db.Query(twice)
	db.Query(base)
	db.Query(base + " where deleted_at is null")
	db.Query(Exported)
	db.Query(prefix + " order by id")
	db.Query(prefix + " where deleted_at is null")
}
