-- Finished rides, with the district that they started in.
insert overwrite table dwd.trips partition (dt = '${bizdate}')
select r.ride_id, r.rider_id, r.station_id, s.district, r.minutes, r.fare
from ods.rides r
join dim.stations s on r.station_id = s.station_id
where r.dt = '${bizdate}' and r.status = 'done';
