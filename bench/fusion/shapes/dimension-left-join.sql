insert overwrite table result partition (dt = '${dt}')
select u.city, count(e.user_id), sum(e.amount)
from users u left join events e on e.user_id = u.user_id and e.dt = '${dt}'
group by u.city;
