// tombcheck:ignore-file missing-soft-delete-column: administrators see everything

package ignores

import "database/sql"

func admin(db *sql.DB) {
	db.Query("select id from users")
	db.Query("select id from logs")
	db.Query("select id from crm.deal") // want `missing-delete-filter`
}
