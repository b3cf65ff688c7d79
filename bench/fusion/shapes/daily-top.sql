insert overwrite table result partition (dt = '${dt}')
select shop, user_id, amount from events
where dt = '${dt}'
order by amount desc, user_id, shop limit 100;
