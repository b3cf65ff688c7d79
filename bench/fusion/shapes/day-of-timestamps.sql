insert overwrite table result partition (dt = '${dt}')
select shop, user_id, amount from events
where ts >= '${dt}' and ts < date_add('${dt}', 1) and amount > 95;
