package gaps

import (
	"database/sql"
	"fmt"

	"github.com/jmoiron/sqlx"
)

func queries(db *sqlx.DB, table string) (*sql.Rows, error) {
	db.Query(fmt.Sprintf("select id from %s", table)) // want `not constant`
	db.Query("select id from users where (")          // want `cannot read this SQL`
	db.Query(db.Rebind("select id from logs"))
	db.Query("")

	a := "x"
	b := a + a + a + a + a + a + a + a + a + a + a + a + a + a + a + a + a + a + a + a
	c := b + b + b + b + b + b + b + b + b + b + b + b + b + b + b + b + b + b + b + b
	d := c + c + c + c + c + c + c + c + c + c + c + c + c + c + c + c + c + c + c + c
	db.Query(d + d + d + d + d + d + d + d + d + d) // want `more than 100000 parts`

	return db.Query("select l.id, u.name from logs l left join users u on u.id = l.id") // want `looks up attributes`
}
