== one fixed partition is split into days
insert overwrite table t partition (dt = '${dt}')
select a from t where dt = '2020-11-25' and day = '${dt}'; -- ! overwrites-own-input: '2020-11-25'
== its own partition, or a range that holds it
insert overwrite table t partition (dt = '${dt}') select a + 1 from t where dt = '${dt}'; -- ! overwrites-own-input
insert overwrite table u partition (dt = '${dt}') select sum(a) from u where dt <= '${dt}'; -- ! overwrites-own-input
== a whole table, and the open partition of a history table
insert overwrite table t select a from t union all select a from s where dt = '${dt}'; -- ! overwrites-own-input
insert overwrite table h partition (dt) select a, '${dt}' from h where dt = '9999-12-31'; -- ! overwrites-own-input
== quiet: other days, other partitions, its own scratch
insert overwrite table t partition (dt = '${dt}') select a from t where dt = date_sub('${dt}', 1);
insert overwrite table u partition (dt = '${dt}') select a from (select * from u) x where x.dt < '${dt}';
insert overwrite table v partition (dt = '${dt}', kind = 'all') select a from v where dt = '${dt}' and kind <> 'all';
create table w as select 1 as a;
insert overwrite table w select a + 1 from w;
== quiet: a one-off fix
insert overwrite table t select distinct a from t;
== quiet: UNION drops what a rerun adds
insert overwrite table t select * from t union select '${dt}', count(*) from s where dt = '${dt}';
