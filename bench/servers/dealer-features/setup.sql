drop table if exists customers;
create table customers stored as orc as
select i % 50 dealer_id,
  if(i % 997 = 0, null, cast(date_add('2016-06-01', (i * 7919) % 1163) as timestamp)) created_time,
  if(i % 89 = 0, null, i % 7) date_from
from numbers;
drop table if exists dealers;
create table dealers stored as orc as
select i dealer_id, concat('D', i) dealer_code, i % 30 company_id, if(i % 10 = 0, 1, 10310005) biz_status
from numbers where i < 55;
