insert overwrite table `报表`.`城市周报` partition (dt = '${dt}')
select city, sum(paid)
from dw.city_day
where dt between date_sub('${dt}', 6) and '${dt}'
group by city;
