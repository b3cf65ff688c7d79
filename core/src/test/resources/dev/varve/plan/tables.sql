create table src (k int, v int, note string) partitioned by (dt string);
create table a (k int, v int) partitioned by (dt string);
create table b (k int, v int) partitioned by (dt string);
create table c (k int, v int) partitioned by (dt string);
create table monthly (k int, v int) partitioned by (month string);
create table log (k int, day string);
create table snapshot (k int, v int);
create table dim (k int, v int);
