insert overwrite table result partition (dt = '${dt}')
select strength, count(case_id)
from cases
where to_date(start_time) <= '${dt}' and to_date(end_time) >= '${dt}'
group by strength;
