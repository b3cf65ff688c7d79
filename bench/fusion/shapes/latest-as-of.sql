insert overwrite table result partition (dt = '${dt}')
select shop, user_id, amount
from (
  select shop, user_id, amount, row_number() over (partition by user_id order by ts desc) as rn
  from events where dt <= '${dt}' and user_id < 5000
) latest
where rn = 1;
