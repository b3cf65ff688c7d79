insert overwrite table result partition (dt = '${dt}')
select id, warehouse_code, item_code, qty, inventory_date
from result
where dt = '2020-11-25' and inventory_date = to_date('${dt}');
