== inserts
create table t (a int, b int) partitioned by (dt string);
insert overwrite table t partition (dt = '1') select 1, 2, 3; -- ! column-count: 2 columns but 3 values
insert overwrite table t partition (dt) select 1, 2; -- ! column-count: none for dt
insert into u (a, b) values (1); -- ! column-count
== merge, union, rows
merge into t using s on t.a = s.a when not matched then insert (a, b) values (s.a); -- ! column-count
select 1, 2
union all select 1; -- ! column-count: 1 column but the first has 2
insert into u values (1, 2),
  (3); -- ! column-count
== quiet
create table t (a int, b int) partitioned by (dt string, hr string);
insert overwrite table t partition (dt = '1', hr) select 1, 2, 3;
insert overwrite table t select 1, 2, 3, 4;
insert overwrite table t partition (dt = '1', hr = '2') select * from unknown;
insert overwrite table t partition (dt = '1', hr = '2') select ${columns} from unknown;
insert overwrite table t partition (dt = '1', hr = '2') select explode(map(1, 2)) as (k, v);
== quiet: PostgreSQL fills in the rest [dialect=postgres]
create table t (a int, b int);
insert into t values (1);
== the two sides of IN
create table pairs (a int, b int);
select 1 from pairs where a in (select a, b from pairs); -- ! column-count: 1 value with 2 columns
select 1 from pairs where (a, b) in (select a from pairs); -- ! column-count
select 1 from pairs where (a, b) in (select * from pairs) and a in (select * from elsewhere);
