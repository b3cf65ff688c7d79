drop table if exists result;
create table result (id int, warehouse_code string, item_code string, qty int, inventory_date date)
partitioned by (dt string) stored as orc;
insert overwrite table result partition (dt = '2020-11-25') select * from snapshot;
