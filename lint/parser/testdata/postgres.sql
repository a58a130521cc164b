select 1, -1, - (2.5), +3, 1e3, 'a''b', E'a\n', $q$x$q$, U&'d', B'01', N'x', true, null, $1;
select a, T.b, "Mixed Case"."c""d", s.t.*, *, größe, 1 one, 2 as "Two", 3 as from from s."T" t;
select (a), ((a + b)) * c, (a + b) * (c - d), -(a), - a * b, ((a) + (b)), a % 2, a ^ 2, a || b || 'c';
select 1 where a and b and c or d and not e or (f or g) or not (h and i);
select 1 where ((a and b) and c) and (d and e) or not not f;
select 1 where a and b and c and d and e and f and g and h and i and j and k and l and m and n and o and p and q and r;
select a = b, a != b, a <> b, a <= b, a is null, a is not null, a isnull, a notnull, (a) is not true, a is false, a is unknown;
select a is distinct from b, a is not distinct from null, not a is null, a = b is true, a + 1 is null;
select a in (1, (2)), a not in (b), (a, b) in ((1, 2), (3, 4)), a in (select 1), a not in (select 1), not a in (select 1), not (a not in (select 1));
select a = any (select 1), a <> all (select 1), a > all (select 1), a = any (b), a like any (array['x']), a not ilike all (b);
select a between 1 and 2 and b, a not between symmetric (c) and d + 1;
select a like 'x', a not ilike b || '%', a like b escape '!', a similar to b, a not similar to b escape '!', a ~* 'x', a !~ b;
select a @> b, a <=> b, a <-> b, a ? 'k', a ?| b, a && b, a @@to_tsquery('x'), a operator(pg_catalog.=) b, ~a, |/ a;
select a -> 'b' ->> 'c', a -> 0, a -> -1, a ->> k, a #>> '{b,c}', (a ->> 'b'::text)::boolean, a ->> 'b' = 'c';
select a::int, a::numeric(10, 2)::text, (a)::timestamp with time zone, cast(a as double precision), cast((a) as s.t[])::text, -1::int, a::int[3], a::int array[3];
select date '2020-01-01', interval '1 day', interval '1' day to second(3), timestamp with time zone 'now', (numeric(3, 1) '1.5'), tsquery 'a & b';
select a collate "C", a at time zone 'UTC', a at local, (a, b) overlaps (c, d), a is not json object, a is document, a is not nfc normalized;
select case a when 1 then 2 end, case when (a) then b when c then d else e end + 1, (case when a then b end);
select a[1], a[1:2][:3], a[i:], (a).b, (f(x)).*, a['k'], (a).b[1].c, array[1, 2], array[[1], [2]], array[]::int[], array(select 1), row(), row(1), (a, (b, c)), ((a), b);
select count(*), count(distinct a), s.f(), f((a)), f(a => 1, b := 2), f(variadic a), string_agg(a, ',' order by b desc nulls last), percentile_cont(0.5) within group (order by a);
select coalesce(a, (select 1)), nullif(a, b), greatest(a, b), current_date, current_timestamp(3), localtime, current_user, user, left(a, 1), date_trunc('day', a), grouping(a);
select extract(year from a), position('a' in (b)), trim(both 'x' from a), trim(a), substring(a from 1 for 2), substring(a for 2), substring(a, 1), overlay(a placing b from 1), normalize(a, nfc), collation for (a);
select json_object('a': b, 'c' value d), json_array(1, 2), json_array(select a from t), json_arrayagg(a order by b) filter (where c), json_value(a, '$.b' returning int), xmlforest(a as b), xmlelement(name x, a);
select sum(a) filter (where b) over (partition by c order by d rows between 1 preceding and current row), rank() over w, rank() over (w order by a), rank() over () from t window w as (partition by b), v as (w);
select exists (select 1), not exists ((select 1)), ((select 1)), ((select 1) + 2), (select 1) + (select 2), ((select 1) union (select 2)), ((select 1) limit 1);

select distinct on (a, b) a from t order by a, b desc, c using > limit 1 offset 2;
select all a from t where b group by a, (b, c), rollup (a), cube (a, b), grouping sets ((a), (a, b), ()) having c;
select from t for update of t skip locked;
select a into temp u from t fetch first row only;
select a from t order by 1 offset 1 rows fetch next 5 rows with ties;
select a from t limit all;
(select 1);
((select 1 order by 1)) limit 1;
select 1 union all select 2 intersect select 3 except (select 4 limit 1) order by 1;
((select 1) union select 2) union (with a as (select 3) select * from a);
with recursive a (b) as not materialized (select 1 union select b from a) search depth first by b set o cycle b set c using p, d as ((select 2)) (select * from a) order by 1;
with gone as (delete from t where a returning *) insert into u select * from gone;
values (1, 2), (3, 4) order by 1;
table s.t;

select * from a, b x, only c as y (p, q), d tablesample system (1) repeatable (2), db.s.e;
select * from a join b on c left outer join d using (e, f) natural full join g cross join h right join i on (true);
select * from a, b join c on x left join d on y, (e join f on z), g right join h on w;
select * from ((a join b on x) join (c cross join d) on y) j, e join f join g on p on q;
select * from (select 1) a (b), lateral (select a.b) c, ((select 1)) d, ((select 1) e join (values (1)) f on true), (select 2);
select * from unnest(a) with ordinality u (x, i), lateral f(u.x) g, json_to_record(j) as r (a int, b text), f() as (a int), rows from (f(1), g(2)) z;
select * from xmltable('/a' passing b columns c int path 'c') x, json_table(a, '$' columns (b int path '$.b')) j;

insert into t as x (a, b) overriding system value values (1, default), (2, 3) on conflict (a) where c do update set b = excluded.b, (c, d) = (1, 2) where x.e returning a as z, *;
insert into t default values;
insert into t (select 1) on conflict on constraint k do nothing;
update only t x set a = 1, b[1] = 2, (c, d) = (select 1, 2), e = default from u join v on w where x.a returning *;
delete from t as x using u, v where a returning x.*;
delete from t where current of c;
truncate table t, only u restart identity cascade;
merge into t using (select 1) s on a when matched and b then delete when matched then update set c = 1 when not matched by source then do nothing when not matched then insert (d) values (2);

create temp table if not exists s.t (id bigserial primary key, a character varying(10) not null default 'x', b int check (b is not null) references u on delete cascade, unique (a), like v including all);
create table t (a int, b int, constraint k primary key (a, b)) inherits (p) with (fillfactor = 70);
create table t partition of p (a default 0) for values from (1) to (2);
create foreign table t (a int not null) server s options (x 'y');
create table t (a, b) as select 1, 2 with no data;
create or replace temp view v (a) with (security_barrier) as select a from t with check option;
create recursive view v (n) as select 1 union select n from v;
create materialized view v using heap as (select 1) with data;
alter table if exists only t add column if not exists a int not null, drop b cascade, alter c set not null, alter column d drop not null, alter e type text using e::text, add constraint k primary key (a), alter f set default 1;
alter table t rename to u;
alter table t rename column a to b;
alter table t rename constraint a to b;
alter table t set schema s;

explain (analyze, verbose) update t set a = 1;
prepare p (int) as select $1;
declare c cursor with hold for select 1;
copy t (a, b) to stdout with csv;
copy (select 1) to 'f';
create rule r as on update to t where old.a do instead (delete from u; insert into v values (1));
create function f(a int) returns int language sql as $$ select b from t where c; select 2 $$ stable;
create function f() returns text as 'select ''a'' from t' language sql;
create function f() returns int return (select 1);
create procedure p() begin atomic delete from t where case when a then b end; select 1; end;
create function f() returns void as $$ begin delete from t; end $$ language plpgsql;
do $$ begin update t set a = 1; end $$;
create policy p on t for select using (a in (select b from u));
grant select (a) on t to r;
create unique index i on t (a) where b is null;
begin;
drop table t;

select a from t where b = :name and c = %s and d = %(x)s and e = ? and f = :'v' and g in %s and h = @n and i = ${j} limit :n;
select a from ${schema}.t join :other o on true;

-- a script for psql
\set x 1
copy t (a) from stdin;
select	nothing
\.
select 'a'
  'b' from t \gset
select 2
