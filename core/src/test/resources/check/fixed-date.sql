== read and written
insert overwrite table t partition (dt = '${dt}')
select a from s where dt = '2020-06-14'; -- ! fixed-date: reads
insert overwrite table u partition (dt = '2020-06-14') select 1; -- ! fixed-date: writes
== quiet: markers, starts of history, ordinary columns
select '${dt}' from s where dt = '9999-12-31';
select 1 from s where dt >= '2020-01-01' and launched = '2020-06-14';
== quiet: no date
select 1 from s where dt = '2020-06-14';
