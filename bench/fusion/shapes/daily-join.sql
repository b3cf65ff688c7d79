insert overwrite table result partition (dt = '${dt}')
select u.city, count(*), sum(e.amount)
from events e join users u on u.user_id = e.user_id
where e.dt = '${dt}'
group by u.city;
