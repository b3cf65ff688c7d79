-- The seven days that end on the date.
insert overwrite table ads.district_week partition (dt = '${bizdate}')
select district, sum(trips) as trips, sum(fares) as fares
from dws.station_day
where dt between date_sub('${bizdate}', 6) and '${bizdate}'
group by district;
