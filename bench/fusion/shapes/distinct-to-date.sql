insert overwrite table result partition (dt = '${dt}')
select shop, count(distinct user_id % 1000), max(amount) from events
where dt <= '${dt}'
group by shop;
-- @plain join
insert overwrite table result partition (dt)
select shop, count(distinct user_id % 1000), max(amount), d from events cross join dates
where dt <= d
  and d between '${from}' and '${to}'
group by d, shop;
