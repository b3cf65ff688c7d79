-- Features for a demand model: computed side by side, then stored one to a row.
drop table if exists tmp.station_wide;

create table tmp.station_wide as
select s.station_id, nvl(r.rides_30d, 0) as rides_30d, nvl(r.long_rides_30d, 0) as long_rides_30d
from dim.stations s
left join (
  select station_id, count(*) as rides_30d, sum(case when minutes >= 30 then 1 else 0 end) as long_rides_30d
  from ods.rides
  where dt between date_sub('${bizdate}', 29) and '${bizdate}' and status = 'done'
  group by station_id
) r on s.station_id = r.station_id;

insert into table ads.station_features
select station_id, f.feature, f.value, '${bizdate}' as as_of
from tmp.station_wide
lateral view explode(map(
  'rides_30d', cast(rides_30d as string),
  'long_rides_30d', cast(long_rides_30d as string)
)) f as feature, value;
