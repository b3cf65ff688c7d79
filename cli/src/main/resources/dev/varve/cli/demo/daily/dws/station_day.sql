insert overwrite table dws.station_day partition (dt = '${bizdate}')
select station_id, district, count(*) as trips, sum(fare) as fares
from dwd.trips
where dt = '${bizdate}'
group by station_id, district;
