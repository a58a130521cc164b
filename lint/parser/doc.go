// Package parser holds, in its folders, the parsers of database engines that a
// program can opt into: pgquery for Postgres and vitess for MySQL.
//
// Each gives the same tree, with the same spans, as the native parser does for SQL
// that both can read. Pass one to lint.Options, as Parser or among Fallbacks.
package parser
