create database if not exists varve_bench;
drop table if exists varve_bench.numbers;
create table varve_bench.numbers stored as orc as
select i from (select 1 one) o lateral view posexplode(split(space(49999), ' ')) t as i, blank;
