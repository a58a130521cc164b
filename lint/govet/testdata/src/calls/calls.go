package calls

import (
	"context"
	"database/sql"

	"github.com/jackc/pgx/v5"
	"github.com/jmoiron/sqlx"
)

func standard(ctx context.Context, db *sql.DB, tx *sql.Tx, conn *sql.Conn) {
	db.Query("select id from users")                             // want `deleted rows of users reach this query.*\(missing-soft-delete-column\)`
	tx.QueryRowContext(ctx, "select id from users where id = ?") // want `deleted rows of users`
	conn.PrepareContext(ctx, "select id from crm.deal")          // want `missing-delete-filter`
	(*sql.DB).Query(db, "select id from users")                  // want `deleted rows of users`
	query := db.Query
	query("select id from users") // want `deleted rows of users`

	db.Query("select id from users where id = $1 and deleted_at is null")
	db.Query("select id from logs where line = ?", "select id from users")
	db.Exec("update users set deleted_at = now() where id = $1")
}

type store struct{ *sqlx.DB }

func extended(s store) {
	s.Select(nil, "select id from users")                             // want `deleted rows of users`
	s.Query("select id from users")                                   // want `deleted rows of users`
	s.Get(nil, s.Rebind("select id from users where id = ?"))         // want `deleted rows of users`
	query, args, _ := sqlx.In("select id from users where id in (?)") // want `deleted rows of users`
	s.Select(nil, query, args...)
	s.NamedExec("insert into logs select id, name from users where id = :id", nil) // want `deleted rows of users`

	rebound := "select id from users where team_id in (?)" // want `deleted rows of users`
	rebound, args, _ = sqlx.In(rebound)
	rebound = s.Rebind(rebound)
	s.Select(nil, rebound, args...)

	sqlx.Connect("select id from users", "select id from users")
}

func postgres(ctx context.Context, conn *pgx.Conn, tx pgx.Tx, batch *pgx.Batch) {
	conn.Query(ctx, "select id from users where id = @id")            // want `deleted rows of users`
	conn.Prepare(ctx, "select id from users", "select id from teams") // want `deleted rows of teams`
	tx.Query(ctx, "select id from users")                             // want `deleted rows of users`
	batch.Queue("select id from users")                               // want `deleted rows of users`
}

type handle interface {
	QueryContext(context.Context, string, ...any) (*sql.Rows, error)
	Get(any, string, ...any) error
	Fetch(context.Context, string, ...any) (pgx.Rows, error)
	Compile(string) (*sql.Stmt, error)
	Search(query string, args ...any) error
	ByName(name string) (*sql.Rows, error)
}

func interfaces(ctx context.Context, h handle) {
	h.QueryContext(ctx, "select id from users") // want `deleted rows of users`
	h.Get(nil, "select id from users")          // want `deleted rows of users`
	h.Fetch(ctx, "select id from users")        // want `deleted rows of users`
	h.Compile("select id from users")           // want `deleted rows of users`
	h.Search("select id from users")
	h.ByName("select id from users")
}

type index struct{}

func (index) Query(query string, args ...any) error { return nil }

func pair() (string, int) { return "select id from users", 0 }

func namesakes(db *sql.DB) {
	index{}.Query("select id from users")
	db.Query(pair())
}
