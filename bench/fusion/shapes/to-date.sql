insert overwrite table result partition (dt = '${dt}')
select shop, count(*), sum(amount) from events
where dt <= '${dt}'
group by shop;
-- @plain join
insert overwrite table result partition (dt)
select shop, count(*), sum(amount), d from events cross join dates
where dt <= d
  and d between '${from}' and '${to}'
group by d, shop;
