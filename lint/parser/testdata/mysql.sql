select 1, -1, - (2.5), +3, 1e3, 0x1F, 'a''b', "c\n", x'00', N'x', _utf8mb4'y', true, null, ?, date '2020-01-01';
select a, T.b, `Mixed Case`.`c``d`, s.t.*, größe, 1 one, 2 as `Two`, 3 'three', status from s.`T` t;
select (a), ((a + b)) * c, (a + b) * (c - d), -(a), - a * b, +a * b, a % 2, a div 2, a mod 2, ~a, !a, a << 1, binary a;
select 1 where a and b && c or d and not e || (f or g) or not (h and i);
select 1 where ((a and b) and c) and (d and e) or not not f;
select 1 where a = 1 xor b = 2 and c or d;
select a = b, a != b, a <=> b, a is null, a is not null, (a) is not true, a is false, a is unknown;
select a in (1, (2)), a not in (b), (a, b) in ((1, 2), (3, 4)), row(a, b) = (1, 2), a in (select 1), a not in (select 1);
select a = any (select 1), a <> all (select 1), a > all (select 1), a between 1 and 2 and b, a not between (c) and d + 1;
select a like 'x', a not like b escape '!', a regexp b, a not rlike b, a member of (b), a collate utf8mb4_bin;
select a -> '$.b.c', t.a ->> '$.b' = 'c', json_extract(a, '$.b'), json_unquote(a -> '$.b'), json_object('a', b, 'c', d), json_value(a, '$.b' returning char), json_set(a, '$.b', c);
select cast(a as decimal(10, 2)), cast(a as unsigned), convert(a, char(3) character set utf8), convert(a using utf8);
select a + interval 1 day, a - interval b + 1 hour, interval 1 day + a, date_add(a, interval 1 month), adddate(a, 1), timestampadd(day, b, c), timestampdiff(day, a, b), extract(year from a);
select case a when 1 then 2 end, case when (a) then b when c then d else e end + 1, if(a, b, c), ifnull(a, (select 1));
select count(*), count(distinct a, b), max(a), s.f(), f((a)), group_concat(distinct a order by b desc separator ','), now(), now(3), current_date, utc_timestamp, current_user(), database();
select position('a' in b), locate(a, b, 1), trim(both 'x' from a), trim('x' from a), ltrim(a), substring(a from 1 for 2), substr(a, 1), left(a, 1), char(a using utf8);
select insert(a, 1, 2, b), default(a);
select regexp_replace(a, b, c, d, e, f), regexp_replace(a, b, c, d), regexp_substr(a, b, c, d), regexp_instr(a, b, c, d), match (a, b) against ('x' in boolean mode), st_astext(point(a, b));
select sum(a) over (partition by c order by d rows 1 preceding), row_number() over w, lag(a, 1, b) over (w order by a), first_value(a) respect nulls over () from t window w as (partition by b);
select exists (select 1), not exists ((select 1)), ((select 1)), ((select 1) + 2), ((select 1) union (select 2));
select @a, @@version, @@session.sql_mode, @b := c + 1, (@d := 1);

select distinct sql_no_cache a from t where b group by a, b with rollup having c order by a, b desc limit 1, 2;
select a into @x from t limit 1 offset 2 for update;
select a from t into outfile 'f';
select 1 from dual lock in share mode;
((select 1 order by 1)) limit 1;
select 1 union all select 2 union (select 4 limit 1) order by 1;
with recursive a (b) as (select 1 union select b from a), d as ((select 2)) select * from a;
values row(1, 2), row(3, 4);

select * from a, b x use index (i), c partition (p) as y, (d), (e, f);
select * from a join b on c left outer join d using (e, f) natural left join g cross join h right join i on (true) straight_join j;
select * from a, b join c on x left join d on y, (e join f on z), g right join h on w;
select * from (select 1) a (b), lateral (select a.b) c, ((select 1) e join f on true), json_table(a, '$' columns (b int path '$.b')) j;

insert ignore into t (a, b) values (1, default), (2, 3) as n on duplicate key update b = n.b, c = values(c);
insert t set a = 1, b = c;
replace into t (select 1);
insert into t () values ();
update t x set a = 1, x.b = 2 where c order by d limit 1;
update t x join u on v, w set x.a = u.a where b;
delete from t as x where a order by b limit 1;
delete t.*, u.* from t join u on a where b;
delete from t using t, u where a;
truncate table t;

create temporary table if not exists s.t (id int unsigned auto_increment primary key, `key` varchar(10) not null default 'x', b enum('a', 'b') null, key k (b), constraint f foreign key (b) references u (b) on delete cascade) engine = InnoDB;
create table t (a int, b int as (a + 1), constraint k primary key (a, b));
create table t like u;
create table t as select 1;
create table t (a int) engine = InnoDB select 1 as a;
create or replace algorithm = merge definer = `a`@`b` view v (a) as select a from t with check option;
alter view v as select 1;
alter table t add column a int not null after z, add (b int, c text), drop d, modify e text not null, change column f g int, rename column h to i, add primary key (a), add index k (b), engine = InnoDB;
alter table t rename to u;

explain format = json update t set a = 1;
prepare p from 'select a from t where b = ?';
set @a = (select max(b) from t), @c = 1;
create index i on t (a);
start transaction;
drop table t;

select a from t where b = :name and c = %s and d = %(x)s and g in %s limit ?;

-- a script for the mysql client
delimiter //
create procedure p(in n int)
begin
  declare a int default -1;
  declare continue handler for not found set @done = 1;
  if n > 0 then delete from t where b; elseif n < 0 then select case when c then d end into a from t; else signal sqlstate '45000'; end if;
end //
delimiter ;
# a comment
select 1

-- as mysqldump writes it
/*M!999999\- enable the sandbox mode */
/*!40101 SET NAMES utf8mb4 */;
/*!40000 ALTER TABLE `t` DISABLE KEYS */;
/*!50001 CREATE ALGORITHM=UNDEFINED */
/*!50013 DEFINER=`root`@`localhost` SQL SECURITY DEFINER */
/*!50001 VIEW `v` AS select `t`.`a` AS `a` from `t` where (`t`.`deleted_at` is null) */;
