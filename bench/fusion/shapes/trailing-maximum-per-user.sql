insert overwrite table result partition (dt = '${dt}')
select cast(user_id as string), count(*), max(amount) from events
where dt > date_format(date_sub('${dt}', 30), 'yyyy-MM-dd') and dt <= '${dt}'
group by user_id
having max(amount) > 99;
