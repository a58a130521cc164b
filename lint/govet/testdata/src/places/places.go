package places

import (
	"database/sql"
	"fmt"
	"shared"
)

type statement string

const (
	columns           = "id, name"
	table             = "users"                // want `deleted rows`
	typed   statement = "select id from teams" // want `deleted rows`
)

// want +3 `deleted rows`
var byTeam = `
	select id
	from users
	where team_id = $1`

func queries(db *sql.DB) {
	db.Query("select '\u00e9\U0001F600é\xc3\xa9\101',\n\t\"id\" from users") // want `deleted rows`
	db.Query("select id from \"users\"")                                     // want `deleted rows`
	db.Query("select id from us" + ("ers" + ""))                             // want `deleted rows`
	db.Query("select " + columns + " from " + table)
	db.Query("select id from " + table)
	db.Query(string(typed))
	db.Query(byTeam)
	db.Query(shared.Users + " order by id") // want `deleted rows`
	db.Query(shared.Users + " where deleted_at is null")

	local := "select id from crm.deal" // want `deleted rows`
	db.Query(local)

	db.Query(fmt.Sprintf("select %s, id %% 2 from users %s", columns, "order by id")) // want `deleted rows`
	db.Query(fmt.Sprintf("%s %s", shared.Users, "where deleted_at is null"))
}

func changing(db *sql.DB, filter string, filters []string) {
	grown := "select id from users"
	grown += " where deleted_at is null"
	db.Query(grown)

	lent := "select id from users"
	restrict(&lent)
	db.Query(lent)

	ranged := "select id from users"
	for _, ranged = range filters {
		db.Query(ranged)
	}
	db.Query("select id from users " + filter)
	db.Query(fmt.Sprintf("select id from users %s", filter))
	db.Query(fmt.Sprintf("select id from users %[2]s", "", "where deleted_at is null"))
}

func restrict(query *string) { *query += " where deleted_at is null" }
