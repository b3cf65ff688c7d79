create table a (k int, v int, ts timestamp) partitioned by (dt string);
create table b (k int, v int) partitioned by (dt string);
create table c (k int, v int) partitioned by (dt string, kind string);
create table hourly (k int) partitioned by (year int, month int, day int, hour int);
create table plain (k int, day string, ts timestamp, tag string);
create view recent as select k, dt as day from a where v > 0;
