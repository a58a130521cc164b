package embedded

import "slices"

// examples returns the name of a file, its code, and the queries in it.
func examples() [][3]string {
	return slices.Concat(literals(), choices(), lists(), functions(), constants(), bindings(), fragments(), calls())
}

func literals() [][3]string {
	return [][3]string{
		{"a.js", "const { sql } = require('db')\nconst w = sql`where b`\ndb.query(sql`select a from t ${w}`)", "select a from t where b"},
		{"a.py", "db.execute(f'select a from `t` where b > date(\"{day}\")')", "select a from `t` where b > date('¿')"},
		{"a.py", "db.execute(f'select avg(\"{column}\") from t')", `select avg("¿") from t`},
		{"A.java", `import jakarta.persistence.*; Object o = em.createQuery("select a from APIKey a order by a.id");`, ""},
		{"a.py", `cur.execute("select a from t where b = %s", [b])`, "select a from t where b = %s"},
		{"a.py", "cur.execute('\u00a0select\u00a0a\u00a0from\u00a0t')", "select a from t"},
		{"a.py", "q = 'select a ' \\\n  'from t \\\nwhere b'\ndb.execute(q)", "select a from t where b"},
		{"A.java", "Object o = db.query(\"\"\"\n select a \\\n from t\"\"\");", "select a from t"},
		{"a.js", "db.query(`do $$ begin delete from t; end $$`)", "do $$ begin delete from t; end $$"},
		{"a.py", "db.execute('create or replace procedure p() begin delete from t; end')", "create or replace procedure p() begin delete from t; end"},
		{"a.py", "db.execute('begin delete from t; end;')", "begin delete from t; end;"},
		{"a.py", "db.execute('replace into t values (1)')", "replace into t values (1)"},
		{"a.py", "db.execute('copy (select a from t) to stdout')", "copy (select a from t) to stdout"},
		{"a.py", "run(f'do not select {a} from {b}')\nrun(f'copy it, or select {a} from {b}')", ""},
		{"a.py", "db.execute('insert into t (a) values', rows)", "insert into t (a) values (:value)"},
		{"a.js", "db.query(`select a from t where b in ($1:csv) and c = $(c${i})`)", "select a from t where b in (:value) and c = :value"},
		{"A.java", `@Query("select a\\:\\:int from t where b = :o?.b order by a") void f();`, "select a::int from t where b = :value order by a"},
		{"a.py", "T = 'Deal'\ndb.execute(f'select a from {T.lower()} join {T.upper()}_{n}')", "select a from deal join DEAL_¿"},
		{"A.java", `import static java.lang.String.format; Object o = db.query(format("select a from %s", "t"));`, "select a from t"},
		{"a.go", `db.Query("select f(" + strconv.FormatInt(n, 10) + ") from t")`, "select f(:value) from t"},
		{"a.kt", `val q = "with c (a) as (select t.a from t)"`, "with c (a) as (select t.a from t) select * from c …"},
		{"a.js", "let q = `select -- it's all\n`\nif (a) { q += `f('(,')` }\ndb.query(q + ' from t')", "select -- it's all f('(,') from t"},
		{"a.js", "let q = 'select '\nfor (c of all) {\n if (i) { q += ', ' }\n q += `f('(,')`\n}\ndb.query(q + ' from t')", "select f('(,') from t"},
		{"a.py", "db.execute('select , a from t')", "select , a from t"},
		{"a.py", "db.execute('insert into t default values')", "insert into t default values"},
		{"A.java", `@SqlQuery("select a from t where b in (<ids>) and c like %:c% and d like :d%") void f();`, "select a from t where b in (:value) and c like :value and d like :value"},
		{"A.java", `@Select({"select a from t", "where b = #{b}"}) void f(); @Delete(value = {"delete from u", "where c"}) void g();`, "select a from t where b = :value | delete from u where c"},
		{"A.java", `@Select("select a from t where b = #{b}" + "order by a") void f();`, "select a from t where b = :value order by a"},
		{"a.js", "m = {\n down: async (q) =>\n  q.transaction(async (t) => {\n   q.query('delete from t')\n  }),\n up: (q) => q.query('delete from u'),\n}", "delete from u"},
		{"a.js", "exports.down = function (q) { q.query('delete from t') }\nconst down = 'delete from u where a = 1;'", "delete from u where a = 1;"},
		{"a.py", "db.execute('with c ' 'as (' + body + ') select a from c')", "with c as (¿) select a from c"},
		{"a.py", "db.execute('with 1 as n select n from t')", "with 1 as n select n from t"},
		{"a.py", "pd.read_sql(('select a '\n  'from t'), con)", "select a from t"},
		{"a.py", "T = 'crm.t'\ndef f(x):\n  spark.sql(f'select a from {T} where b = {x[\"k\"]} and c = \\'{{}}\\'')", "select a from crm.t where b = ¿ and c = '¿'"},
		{"a.py", "T = 'a'\ndef f(T):\n  run(f'select * from {T}')", "select * from ¿"},
		{"a.py", "q = 'select a from %s where b = %d' % ('t', n)\ncur.execute(q)", "select a from t where b = ¿"},
		{"a.py", "q = 'select {0} from {t} {w}'\ncur.execute(q.format('a', t='u', w=w))", "select a from u ¿"},
		{"a.py", "q = 'select a from t'\nq += ' where b'\nif c:\n  q += ' and c'\nif d:\n  q += ' order by d'\ndb.execute(text(q))", "select a from t where b and c order by d"},
		{"a.py", "q = 'select a from t'\nif c:\n  q += ' where c'\ndb.execute(q)", "select a from t where c"},
		{"a.py", "if c:\n  q = 'select a from t'\nelse:\n  q = 'select a from u'\ndb.execute(q)", "select a from t | select a from u"},
		{"a.py", "if c:\n  q = 'select * from t'\n  keep(q)\nif d:\n  q = 'select * from u'\n  db.execute(q)", "select * from t … | select * from u"},
		{"a.py", "w = ''\nif c:\n  w = 'where c'\ndb.execute(f'select a from t {w}')", "select a from t where c"},
		{"a.py", "db.execute(f'select a from t where 1=1{more}')", "select a from t where 1=1 ¿"},
		{"a.py", "db.execute('select a from t where %s order by a')", "select a from t where ¿ order by a"},
		{"a.py", "db.execute('select a from t where b in (' + ','.join(b) + ') and c in (%s)' % ','.join(c))", "select a from t where b in (¿) and c in (¿)"},
		{"a.py", "execute_values(cur, 'insert into t values %s', rows)", "insert into t values (:value)"},
		{"a.py", "Op(task_id='x', sql=\"select a from t where d = '{{ ds }}'\")", "select a from t where d = '¿'"},
		{"a.py", "Op(sql=['delete from t', 'select a from u'])", "delete from t | select a from u"},
		{"a.py", "def ask(q):\n  cur.execute(q)\nask('select * from t')", "select * from t"},
		{"a.py", "def run(q):\n  q += ' where x'\n  cur.execute(q)\nrun('select * from t')", "select * from t …"},

		{"a.py", "BASE = 'select * from t'", "select * from t …"},
		{"a.py", "def f():\n  return 'select * from t where a = 1'", "select * from t where a = 1 …"},
		{"a.py", "q = 'select * from t'\nq = narrow(q)\ndb.execute(q)", "select * from t …"},
		{"a.py", "parts = ['select * from t', w]", "select * from t …"},
		{"a.py", "spark.sql('select * from t').filter('not deleted')", "select * from t …"},
		{"a.py", "df = pd.read_sql('select * from t', c)\ndf = df[df.deleted == 0]", "select * from t …"},

		{"a.py", "def f():\n  '''SELECT a FROM t'''\n  log.info('SELECT a FROM t')\n  # run('select a from t')", ""},
		{"a.py", "ask('Select a file from the list')\nh = 'select one from each group'\nrun('Select items from menu')", ""},
		{"a.py", "import simple_salesforce\nsf.query('SELECT Id FROM Account')", ""},
		{"a.py", "def downgrade():\n  op.execute('delete from t')\nRunSQL('delete from u', reverse_sql='delete from v')", "delete from u"},

		{"A.java", `class A { String f(int n) { return jdbc.query("select a " + "from t where b = " + n + " and c", m); } }`, "select a from t where b = ¿ and c"},
		{"A.java", "class A { static final String Q = \"\"\"\n select a from t\n \"\"\"; void f() { db.query(A.Q + \" where b\"); } }", "select a from t where b"},
		{"A.java", `void f() { var b = new StringBuilder("select a"); b.append(" from ").append("t"); db.query(b.toString()); }`, "select a from t"},
		{"A.java", `void f() { var b = new StringBuilder("select a from t"); narrow(b); db.query(b.toString()); }`, "select a from t ¿"},
		{"A.java", `void f() { String q = "select a from t where b in ("; for (X x : xs) { q += x; q += ","; } q += ")"; db.query(q); }`, "select a from t where b in (¿)"},
		{"A.java", `void f() { String q = "select a from t"; if (c) q += " where c"; db.query(q); }`, "select a from t where c"},
		{"A.java", `import jakarta.persistence.*; char c = '"'; Object o = em.createQuery("select u from User u");`, ""},
		{"a.kt", "val t = \"u\"\nfun f(n: Int) = db.query(\"\"\"\n |select a from $t\n |where b = ${n + 1}\"\"\".trimMargin())", "select a from u where b = ¿"},
		{"a.ts", "const r = /['`]/; const q: string = `select a from t where b in (???)`\nsql.getRows<Row>(q)", "select a from t where b in (:value)"},
		{"a.js", "await sql`select a from t where b = ${f(`}`)}`; const part = sql`select * from u`", "select a from t where b = ¿ | select * from u …"},
		{"a.go", "func f() {\n q := fmt.Sprintf(`select a from %s where b in (?%s)`, \"t\", more)\n rows, err := db.QueryContext(ctx, q, b)\n}", "select a from t where b in (:value)"},
		{"a.ts", "const a = await db.$queryRaw<{ a: number }[]>`select a from t`; const b = await sql<any>`select b from u`; const c = sql<any>`select * from v`", "select a from t | select b from u | select * from v …"},
		{"a.js", "await pg.map('select a from t', [], f); await client().none('delete from u where b'); await narrow('select * from v'); await db.paginate('select * from w')", "select a from t | delete from u where b | select * from v … | select * from w …"},
		{"a.js", "db.query({ text: 'select a from t', values }); db.query({ base: 'select * from u' }); keep({ text: 'select * from v' })", "select a from t | select * from u … | select * from v …"},
		{"a.ts", "await knex.from('select * from t').modify(live); await slack.update({ text: 'select * from u' }); await client.sql<Row>`select a from v`", "select * from t … | select * from u … | select a from v"},
		{"A.java", `@Query(nativeQuery = true, value = "select a from t") void f(); @Example(value = "select * from u") void g();`, "select a from t | select * from u …"},
		{"a.go", "const q = `select * from t`\nfunc f(q string) { db.Query(q) }", "select * from t …"},
		{"a.go", "const (\n q = `select * from t`\n)\nfunc f() {\n if err := db.Get(&x, q); err != nil {\n }\n}", "select * from t"},
	}
}

func choices() [][3]string {
	return [][3]string{
		{"a.py", "w = list()\nw.append('b')\nif w:\n  w = 'where ' + ' and '.join(w)\nelse:\n  w = ''\ndb.execute(f'select a from t {w!s}')", "select a from t where b"},
		{"a.js", "let w = x\nif (c) { w = 'b' } else if (d) { f() } else { w = 'c' }\ndb.query(`select a from t where ${w}`)", "select a from t where ¿ | select a from t where b | select a from t where c"},
		{"a.js", "let w = x\nif (c) { w = 'b' } else { w = 'c' }\ndb.query(`select a from t where ${w}`)", "select a from t where b | select a from t where c"},
		{"a.py", "db.execute(f'select a from t order by t.{c} {d}, \"{e}\" limit 5 {offset}')", "select a from t order by :value , :value limit 5"},
		{"a.py", "db.execute(f'select a from t order by t.{c} limit 1')", "select a from t order by t.¿ limit 1"},
		{"a.py", "db.execute(f'update t set {changes} where a = :a_{n}')", "update t set ¿ = :value where a = :value"},
		{"a.py", "db.execute(f'update t set a = 1, {rest}')", "update t set a = 1, ¿"},
		{"a.py", "db.execute(f'insert into t (a, b, c) select {a}, f(b, 1), {c} from u')", "insert into t (a, b, c) select :value, f(b, 1), :value from u"},
		{"a.py", "db.execute(f'insert into t (a, b, c) select {a}, c from u')", "insert into t (a, b, c) select ¿, c from u"},
		{"a.py", `db.execute(f"select a from t where {'b' if c else 'd'} {'and e' if f else ''}")`, "select a from t where b and e | select a from t where d and e"},
		{"a.py", `db.execute(f"select a from t where b is {'not' if c else ''} null")`, "select a from t where b is not null | select a from t where b is null"},
		{"a.py", `db.execute(f"select a from t where {'true' if c else 'b'}")`, "select a from t where b"},
		{"a.py", `db.execute(f"select a from t where {'b' if c else d}")`, "select a from t where ¿"},
		{"a.py", `db.execute(f"select a from {'t' if c else 'u'} where b")`, "select a from ¿ where b"},
		{"a.py", "if c:\n  x = 'a'\n  y = 'b'\nelse:\n  x = 'c'\n  y = 'd'\ndb.execute(f'select {x} from t where {y}')", "select a from t where b | select c from t where d"},
		{"a.py", "q = 'select a from t'\nif c:\n  q += ' where c'\nelif d:\n  q += ' join u'\n  q += ' on d'\nq += ' limit 5'\ndb.execute(q)", "select a from t where c limit 5 | select a from t join u on d limit 5"},
		{"a.py", "q = 'select a from t'\nif c:\n  q += ' where c'\nif d:\n  q += ' where d'\ndb.execute(q)", "select a from t where c | select a from t where d"},
		{"a.py", "def f():\n  q = 'select a from t where b'\n  if c:\n    q += ' and c'\n    return db.execute(q)\n  db.execute(q)", "select a from t where b | select a from t where b and c"},
		{"a.py", "q = 'select a from t where b'\nif c:\n  q = f'{q} and c'\ndb.execute(q)", "select a from t where b and c"},
		{"a.py", "w = ''\nw, args = narrow()\ndb.execute(f'select a from t {w}')", "select a from t ¿"},
		{"a.py", "w = ''\nargs, w = narrow()\ndb.execute(f'select a from t {w}')", "select a from t ¿"},
		{"a.py", "W = 'a'\ndef f():\n  db.execute(f'select a from t where {W}')\nW += ' and b'", "select a from t where ¿"},
		{"a.ts", "let w: string;\nif (c) {\n w = 'b'\n} else {\n w = 'c'\n}\ndb.query(`select a from t where ${w} ${x?.y ? `and d = ${d}` : ''}`)", "select a from t where b and d = ¿ | select a from t where c and d = ¿"},
		{"a.ts", "const q = c === 1\n ? 'select a from t'\n : 'select a from u'\ndb.query(q)", "select a from t | select a from u"},
		{"a.kt", "val w = when (c) {\n A -> \"b\"\n else -> \"c\"\n}\ndb.query(\"select ${bind(x)}, a from t where $w ${if (d) \"and d\" else \"\"}\")", "select :value, a from t where b and d | select :value, a from t where c and d"},
		{"A.java", `void f() { String q = "select a from t"; switch (c) { case 1: q += " join u on b"; break; default: q += " join u on c"; } db.query(q); }`, "select a from t join u on b | select a from t join u on c"},
		{"A.java", `void f() { String q = "select a from t where "; if (c) q += "b"; else q += "c"; db.query(q); }`, "select a from t where b | select a from t where c"},
		{"a.go", "func f() {\n var w string\n if v := g(); v > 1 {\n  w = `b`\n } else if d {\n  w = `c`\n }\n db.Query(`select a from t where ` + w)\n}", "select a from t where b | select a from t where c"},
		{"a.go", "func f() {\n var b strings.Builder\n b.WriteString(`select a from t`)\n b.WriteString(` where b`)\n db.Query(b.String())\n}", "select a from t where b"},
		{"a.go", "func f() {\n ids := ``\n for i := range n {\n  if i > 0 {\n   ids += `,`\n  }\n  ids += strconv.Itoa(i)\n }\n db.Query(`select a from t where b in (` + ids + `)`)\n}", "select a from t where b in ( :value )"},
		{"a.py", "x = y = ''\nif c:\n  x = 'where b'\ndb.execute(f'select a from t {x} {y}')", "select a from t where b"},
		{"a.go", "db.Query(`select a from t order by a ` + direction + `, b ` + limit)", "select a from t order by a , b"},
		{"a.go", "db.Query(`select a from t order by a ` + direction + ` limit 1`)", "select a from t order by a ¿ limit 1"},
		{"a.go", "db.Query(`select a from (select a from t order by a) as u ` + filter)", "select a from (select a from t order by a) as u ¿"},
	}
}

func lists() [][3]string {
	return [][3]string{
		{"a.py", "w = ['b']\nif len(w):\n  w.append('c')\nelse:\n  w += ['d', 'e']\ndb.execute(f'select a from t where {\" and \".join(w)}')", "select a from t where b and c | select a from t where b and d and e"},
		{"a.py", "w = ['b']\nnarrow(w)\ndb.execute('select a from t where ' + ' and '.join(w))", "select a from t where b and ¿"},
		{"a.py", "w = ['b']\nw.extend(more)\ndb.execute('select a from t where ' + ' and '.join(w))", "select a from t where b and ¿"},
		{"a.py", "w = []\ndb.execute('select a from t where ' + ' and '.join(w))", "select a from t where ¿"},
		{"a.py", "w = ['b']\ndb.execute(f'select a from t where {w}')", "select a from t where ¿"},
		{"a.py", "db.execute('select a from t where ' + ' or '.join('b = %s' for _ in bs))", "select a from t where b = %s"},
		{"a.py", "parts = ['select a from t where']\nparts.append('b')\ndb.execute(' '.join(parts))", "select a from t where b"},
		{"a.py", "steps = []\nsteps.append('delete from t where a = 1')", "delete from t where a = 1 …"},
		{"a.ts", "const w: string[] = []\nw.push('b', ...more)\ndb.query(`select a from t where ${w.join(' and ')}`)", "select a from t where b and ¿"},
		{"a.go", "func f() {\n w := []string{`b`}\n if c {\n  w = append(w, `c`)\n }\n db.Query(`select a from t where ` + strings.Join(w, ` and `))\n}", "select a from t where b and c"},
		{"a.go", "func f() {\n var w []string\n w = append(w, `b`)\n db.Query(`select a from t where ` + strings.Join(w, ` and `))\n}", "select a from t where b"},
		{"A.java", `void f() { List<String> w = new ArrayList<>(); w.add("b"); w.add("c"); db.query("select a from t where " + String.join(" and ", w)); }`, "select a from t where b and c"},
	}
}

func functions() [][3]string {
	return [][3]string{
		{"a.py", "def live(alias, flag='gone'):\n  return f'not {alias}.{flag}'\ndef f(flag):\n  db.execute('select a from t where ' + live('t') + ' and ' + live(flag, flag='x'))", "select a from t where not t.gone and not ¿.x"},
		{"a.py", "def f():\n  db.execute('select a from t ' + where('t'))\ndef where(x):\n  return 'where ' + live(x)\ndef live(y):\n  return y + '.b'", "select a from t where t.b"},
		{"a.py", "def f(x):\n  return f'{x} and ' + f(x)\ndb.execute('select a from t where ' + f('b'))", "select a from t where b and b and b and ¿"},
		{"a.py", "def more(x):\n  if not x:\n    return None\n  return 'b'\ndb.execute('select a from t where ' + more(1))", "select a from t where b"},
		{"a.py", "def parts():\n  return [], 'where b'\nargs, w = parts()\ndb.execute(f'select a from t {w}')", "select a from t where b"},
		{"a.ts", "function parts() {\n const w = 'where b'\n return { w, args: [] }\n}\nconst { w: filter } = parts()\ndb.query(`select a from t ${filter}`)", "select a from t where b"},
		{"a.kt", "fun live(x: String): String = \"$x.b\"\nfun f() = db.query(\"select a from t where ${live(\"t\")}\")", "select a from t where t.b"},
		{"A.java", `class A { void f() { db.query("select a from t where " + live("t")); } static String live(final String x) { return x + ".b"; } }`, "select a from t where t.b"},
		{"a.py", "def f():\n  db.execute('select a from t where b %s' % more(1))\ndef more(x):\n  w = ''\n  if x:\n    w += f' and c = {x}'\n  return w", "select a from t where b and c = ¿"},
		{"a.py", "def base():\n  return 'select a from t'\ndb.execute(base() + ' where b')", "select a from t where b"},
		{"a.py", "def base():\n  return 'select a from t'\ndb.execute(base())", "select a from t"},
		{"a.py", "def more(x):\n  if x:\n    return x\n  return 'b'\ndb.execute('select a from t where ' + more(1))", "select a from t where ¿"},
		{"a.py", "class A:\n  def more(self):\n    return ''\n  def f(self):\n    db.execute('select a from t ' + self.more())", "select a from t ¿"},
		{"a.py", "def w():\n  return 'b'\ndef w():\n  return 'c'\ndb.execute('select a from t where ' + w())", "select a from t where ¿"},
		{"a.ts", "const live = (t: string) => `${t}.b is null`\ndb.query(`select a from t where ${live('t')}`)", "select a from t where t.b is null"},
		{"a.go", "func f() {\n w, args := where()\n db.Query(`select a from t ` + w, args)\n}\nfunc where() (string, []any) {\n return `where b`, nil\n}", "select a from t where b"},
	}
}

func constants() [][3]string {
	return [][3]string{
		{"a.py", "def f():\n  db.execute(f'select a from {T}')\nT = 't'", "select a from t"},
		{"a.go", "func f() { db.Query(q) }\nconst q = `select * from t`", "select * from t"},
		{"a.kt", "class A {\n fun f() { db.query(\"select a from $T\") }\n companion object {\n  const val T = \"t\"\n }\n}", "select a from t"},
		{"a.py", "class A:\n  def __init__(self):\n    self.t = 't'\n  def f(self, t):\n    db.execute(f'select a from {self.t}')", "select a from t"},
		{"a.py", "class A:\n  t = 't'\n  def f(self):\n    db.execute(f'select a from {self.t}')\n  def use(self, t):\n    self.t = t", "select a from ¿"},
		{"a.py", "class A:\n  def __init__(self):\n    self.w = ''\n  def f(self):\n    db.execute(f'select a from t {self.w}')", "select a from t ¿"},
		{"a.js", "const T = { users: 't', other: x }\ndb.query(`select a from ${T.users} join ${T.other}`)", "select a from t join ¿"},
		{"a.py", "W = {'x': 'b', 'y': 'c'}\ndb.execute('select a from t where ' + W[k] + ' and ' + W['y'])", "select a from t where b and c | select a from t where c and c"},
		{"a.py", "W = {'x': 'b'}\ndb.execute('select a from t where ' + W.get(k, 'c'))", "select a from t where b | select a from t where c"},
		{"a.py", "W = {'x': 'b'}\nW[k] = more\ndb.execute('select a from t where ' + W['x'])", "select a from t where ¿"},
		{"a.py", "Q = {'x': 'select * from t', 'y': 'select * from u'}\ndb.execute(Q['x'])", "select * from t | select * from u …"},
	}
}

func bindings() [][3]string {
	const count = "(t, c):\n  db.execute(f'select {c} from {t}')\n"
	return [][3]string{
		{"a.py", "def _ask" + count + "_ask('t', 'a')\n_ask(c='b', t='u')", "select a from t | select b from u"},
		{"a.py", "def ask" + count + "ask('t', 'a')", "select ¿ from ¿"},
		{"a.py", "def _ask" + count + "_ask('t', 'a')\n_ask(x, 'b')", "select a from t | select b from ¿"},
		{"a.py", "def _ask" + count + "_ask('t', 'a')\nlater(_ask)", "select ¿ from ¿"},
		{"a.py", "def _ask" + count + "def _all(x):\n  _ask(x, 'a')\nfor t in ['t', 'u']:\n  _all(t)", "select a from t | select a from u"},
		{"a.ts", "function ask(t: string) { db.query(`select a from ${t}`) }\nask('t')", "select a from t"},
		{"a.ts", "export function ask(t: string) { db.query(`select a from ${t}`) }\nask('t')", "select a from ¿"},
		{"A.java", `class A { private void ask(String t) { db.query("select a from " + t); } void f() { ask("t"); } }`, "select a from t"},
		{"a.py", "for t, c in (('t', 'a'), ('u', 'b')):\n  db.execute(f'select {c} from {t}')", "select a from t | select b from u"},
		{"a.py", "ts = ['t']\nts.append(x)\nfor t in ts:\n  db.execute(f'select a from {t}')", "select a from ¿"},
		{"a.ts", "const all = [{ t: 't' }, { t: 'u' }]\nfor (const x of all) {\n db.query(`select a from ${x.t}`)\n}", "select a from t | select a from u"},
		{"a.ts", "for (const i in ['t']) {\n db.query(`select a from ${i}`)\n}", "select a from ¿"},
		{"a.go", "func f() {\n ts := []string{`t`, `u`}\n for _, t := range ts {\n  db.Query(`select a from ` + t)\n }\n}", "select a from t | select a from u"},
		{"a.go", "func f() {\n for _, t := range []string{`t`} {\n  db.Query(`select a from ` + t)\n }\n}", "select a from t"},
		{"A.java", `void f() { for (String t : List.of("t", "u")) { db.query("select a from " + t); } }`, "select a from t | select a from u"},
		{"a.py", "cs = ['a', 'b']\ndb.execute('select ' + ', '.join('t.' + c for c in cs) + ' from t')", "select t.a, t.b from t"},
		{"a.py", "db.execute('select a from t where ' + ' and '.join(w for w in ['b', '', 'c'] if w))", "select a from t where b and c"},
		{"a.js", "db.query(`select ${['a', 'b'].map((c) => `t.${c}`).join(', ')} from t`)", "select t.a, t.b from t"},
		{"a.js", "db.query(`select a from t where ${ids.map(id => `b = ${id}`).join(' or ')}`)", "select a from t where b = ¿"},
		{"A.java", `void f() { db.query("select a from t where " + ids.stream().map(id -> "b = ?").collect(Collectors.joining(" or "))); }`, "select a from t where b = ?"},
		{"a.ts", "const w = [sql`b`, sql`c`]\ndb.query(sql`select a from ${sql.raw('t')} where ${sql.join(w, sql` and `)}`)", "select a from t where b and c"},
		{"a.ts", "function parts(): { w: string } {\n return { w: 'b' }\n}\ndb.query(`select a from t where ${parts().w}`)", "select a from t where b"},
		{"a.py", "w = ' and '.join(['b', 'c'])\nif w:\n  w = ' where ' + w\ndb.execute(f'select a from t {w}')", "select a from t where b and c"},
		{"a.kt", `db.query("""select a from "t"""")`, `select a from "t"`},
	}
}

func fragments() [][3]string {
	return [][3]string{
		{"a.js", "const sql = 'select * from t'\nconst query = filters.applyQuery(sql)\ndb.exec(query, values)", "select * from t …"},
		{"a.go", "func f() {\n q := `select * from t`\n q, args := scopeQuery(q)\n db.QueryContext(ctx, q, args)\n}", "select * from t …"},
		{"a.py", "query = db.query('select a from t')\nprint(query)", "select a from t"},
		{"a.py", "query = db.prepare('select a from t')\ndb.execute(query)", "select a from t"},
		{"a.py", "def f():\n  run('select * from t')\ndef run(q):\n  cur.execute(q + ' where x')", "select * from t …"},
		{"a.py", "def run(q):\n  cur.execute(f'select * from ({q}) as s where x')\nrun('select * from t')", "select * from (¿) as s where x | select * from t …"},
		{"a.js", "const q = sql`select * from t`\nq.append(narrow())\ndb.query(q)", "select * from t¿"},
		{"a.js", "part = '(select * from t)'", "select * from (select * from t) …"},
		{"a.js", "part = '(select a from t where b = 1)'", "(select a from t where b = 1)"},
		{"a.py", "db.execute('select a from t where b = :b' + more)", "select a from t where b = :b ¿"},
		{"a.py", "db.execute(f'select a from t where b = {b}{more}')", "select a from t where b = ¿ ¿"},
		{"a.py", "Q = 'select a from t /*filter*/ group by a'", "select a from t ¿ group by a"},
		{"a.py", "Q = 'select a from t where :filter group by a'", "select a from t where ¿ group by a"},
		{"a.py", "Q = 'select a from t where b = 1 %s group by a'", "select a from t where b = 1 ¿ group by a"},
		{"a.py", "Q = 'select a from t /* all rows */ where b = %s group by a'", "select a from t /* all rows */ where b = %s group by a"},
		{"a.go", "var w string\nfunc f() { db.Query(`select a from t ` + w) }", "select a from t ¿"},
		{"a.go", "func f() {\n w := ``\n db.Get(&w, id)\n db.Query(`select a from t` + w)\n}", "select a from t ¿"},
		{"a.go", "func f() {\n w := ``\n if w, err = narrow(); err != nil {\n }\n db.Query(`select a from t ` + w)\n}", "select a from t ¿"},
		{"a.js", "literal('(select count(*) from t) = 0')", "select (select count(*) from t) = 0 …"},
		{"a.js", "part = '(select * from t) u on u.a = v.a'", "select * from (select 1) as earlier join (select * from t) u on u.a = v.a …"},
		{"a.js", "part = 'with a as (select * from t), b as (select * from a),'", "with a as (select * from t), b as (select * from a) select * from b …"},
	}
}

func calls() [][3]string {
	const run, open = "select * from t", "select * from t …"
	return [][3]string{
		{"a.py", `InsertJobOperator(configuration={"query": {"query": "select * from t"}})`, run},
		{"a.py", "job = {'query': {'query': 'select * from t'}}\nInsertJobOperator(configuration=job)", run},
		{"a.py", `PythonOperator(op_kwargs={"query": "select * from t"})`, open},
		{"a.py", "for q in ['delete from u', 'select * from t']:\n  cur.execute(text(q))", "delete from u | " + run},
		{"a.py", "all = [('a', 'select * from t')]\nfor name, q in all:\n  cur.execute(q)", run},
		{"a.py", "for q in ['select * from t']:\n  show(q)", open},
		{"a.py", "for q in ['select * from t']:\n  q += more\n  cur.execute(q)", open},
		{"a.js", "for (const q of ['select * from t']) { db.query(q) }", run},
		{"a.py", "ALL = {'a': 'select * from t', 'b': 'select * from u'}\ncur.execute(ALL['a'])", run + " | select * from u …"},
		{"a.py", `HiveOperator(hql="select * from t")`, run},
		{"a.py", `context.fetchdf("select * from t")`, run},
		{"a.py", `cur.copy_expert("copy (select * from t) to stdout with csv", f)`, "copy (select * from t) to stdout with csv"},
		{"a.js", "const query = 'select * from t'\nclient.query({query})", run},
		{"a.js", "const sqlText = 'select * from t'\nconn.execute({sqlText, binds})", run},
		{"a.js", "const options = {query: 'select * from t'}\nclient.query(options)", run},
		{"a.js", "const options = {query: 'select * from t'}\noptions.query += more\nclient.query(options)", open},
		{"a.js", "const query = 'select * from t'\nbuildQuery({query})", open},
	}
}
