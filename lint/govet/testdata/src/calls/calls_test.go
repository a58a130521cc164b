package calls

import "database/sql"

func countAll(db *sql.DB) { db.Query("select count(*) from users") }
