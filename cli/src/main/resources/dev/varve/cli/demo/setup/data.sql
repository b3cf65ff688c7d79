set hive.exec.dynamic.partition.mode=nonstrict;

insert into table dim.stations values
  (1, 'Ferry Landing', 'Harbour', 24), (2, 'Fish Market', 'Harbour', 16), (3, 'Lighthouse', 'Harbour', 12),
  (4, 'Clock Tower', 'Old Town', 20), (5, 'Weavers Lane', 'Old Town', 12), (6, 'North Gate', 'Old Town', 18),
  (7, 'Library', 'Campus', 30), (8, 'Observatory', 'Campus', 14), (9, 'Stadium', 'Campus', 28),
  (10, 'Boathouse', 'Lakeside', 16), (11, 'Reed Beds', 'Lakeside', 10), (12, 'New Pier', 'Lakeside', 20);

create table tmp.numbers as
select n from (select 1 as one) seed lateral view posexplode(split(space(19999), ' ')) t as n, blank;

-- Every rider starts on a trial, and two in three go on to a plan.
insert into table dim.membership_h
select n + 1, 'trial', cast(date_add('2023-12-01', n % 110) as string), cast(date_add('2023-12-14', n % 110) as string)
from tmp.numbers where n < 400
union all
select n + 1, if(n % 3 = 1, 'monthly', 'annual'), cast(date_add('2023-12-15', n % 110) as string), '9999-12-31'
from tmp.numbers where n < 400 and n % 3 > 0;

-- A storm closed the scheme on 2024-02-10. New Pier has had no rides yet.
insert overwrite table ods.rides partition (dt)
select ride_id, rider_id, station_id, minutes, cast(1 + minutes * 0.15 as decimal(8,2)), status, dt
from (
  select n + 1 as ride_id, 1 + (n * 7919) % 397 as rider_id, 1 + (n * n) % 1009 % 11 as station_id,
    3 + (n * 31) % 47 as minutes, if(n % 29 = 0, 'cancelled', 'done') as status,
    cast(date_add('2024-01-01', (n * n + n) % 9973 % 91) as string) as dt
  from tmp.numbers
) r
where dt <> '2024-02-10';

-- The whole quarter's counts arrived in one load, on its last day.
insert overwrite table ods.dock_counts partition (dt = '2024-03-31')
select 1 + n % 12, (n * 13) % 11, cast(date_add('2024-01-01', cast(n / 12 as int)) as string)
from tmp.numbers where n < 12 * 91;

drop table tmp.numbers;
