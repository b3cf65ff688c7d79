drop table if exists cases;
create table cases stored as orc as
select if(i % 101 = 0, null, i) case_id, if(i % 53 = 0, null, concat('S', i % 12)) strength,
  cast(date_add('2018-01-01', (i * 7919) % 541) as timestamp) start_time,
  if(i % 10 = 0, cast('9999-12-31 00:00:00' as timestamp),
    cast(date_add('2018-01-01', (i * 7919) % 541 + i % 61 - 2) as timestamp)) end_time
from numbers;
