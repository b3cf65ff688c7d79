-- 按城市汇总 🧾
insert overwrite table dw.city_day partition (dt = '${dt}')
select city, sum(net) as paid
from (
  select city, amount * 0.9 as net
  from ods.orders
  where dt = '${dt}' and status = '已支付' and city <> null
) o
group by city;
