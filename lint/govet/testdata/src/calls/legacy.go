package calls

import "database/sql"

func excluded(db *sql.DB) { db.Query("select id from users") }
