insert overwrite table result partition (dt = '${dt}')
select shop, count(*), sum(amount) from events
where dt between date_sub('${dt}', 29) and '${dt}'
group by shop;
-- @plain join
insert overwrite table result partition (dt)
select shop, count(*), sum(amount), d from events cross join dates
where dt between date_sub(d, 29) and d
  and d between '${from}' and '${to}'
group by d, shop;
