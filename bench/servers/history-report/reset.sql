drop table if exists result;
create table result (strength string, case_num bigint) partitioned by (dt string) stored as orc;
