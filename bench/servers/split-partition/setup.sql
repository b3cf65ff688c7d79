drop table if exists snapshot;
create table snapshot stored as orc as
select i id, concat('W', i % 20) warehouse_code, concat('I', i % 5000) item_code, i % 500 qty,
  date_add('2020-08-26', i % 92) inventory_date
from numbers;
