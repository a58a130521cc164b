package ignores

import "database/sql"

// export lists every account that there has been.
//
// tombcheck:ignore missing-soft-delete-column: the auditors need them all
const export = `
	select id
	from users`

const byName = "select id from users where name = $1" // want `deleted rows of users`

// tombcheck:ignore missing-soft-delete-column: only some queries add a filter
const base = "select id from users"

func queries(db *sql.DB) {
	db.Query(export)
	db.Query("select id from users") //tombcheck:ignore missing-soft-delete-column: on purpose
	db.Query("select id from users") // want `deleted rows of users`

	// tombcheck:ignore missing-soft-delete-column: on purpose,
	// for reasons that take two lines.
	db.Query(
		"select id from users",
	)
	db.Query(`
		-- tombcheck:ignore missing-soft-delete-column: on purpose
		select id from users`)

	db.Query(byName) // tombcheck:ignore missing-soft-delete-column: this call only
	db.Query(byName)
	db.Query(base)
	db.Query(base + " where deleted_at is null")

	db.Query("select id from logs")  /* tombcheck:ignore missing-soft-delete-column: stale */ // want `silences no finding`
	db.Query("select id from users") /* tombcheck:ignore missing-soft-delete-column */        // want `gives no reason`
	db.Query("select id from users") /* tombcheck:ignore missing-soft-delete-colum: typo */   // want `deleted rows` `did you mean`
}
