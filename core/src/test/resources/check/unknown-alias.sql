== with a schema
create table t (a int);
select x.a from t y; -- ! unknown-alias: `x`
select t.a from t y; -- ! unknown-alias: `t`
select ordr.* from t ord; -- ! unknown-alias: did you mean `ord`?
== without one, a name that looks like an alias
select t2.a from t t1; -- ! unknown-alias
select usrs.a from users; -- ! unknown-alias: `users`
== without one, where there are no structs [dialect=mysql]
select anything.a from t; -- ! unknown-alias
== quiet: structs, outer queries, full names
create table s (p struct<q:int>);
select p.q, s.p.q, default.s.p from s;
select payload.user_id from events;
select 1 from a where exists (select 1 from b where b.k = a.k);
