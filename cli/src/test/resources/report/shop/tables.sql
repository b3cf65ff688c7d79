create database if not exists ods;
create database if not exists dw;
create database if not exists `报表`;
create table ods.orders (
  id bigint comment '订单号',
  city string comment '城市',
  amount decimal(10,2) comment '实付金额（元）',
  status string
) comment '每日新增订单' partitioned by (dt string);
create table dw.city_day (city string, paid decimal(18,2)) partitioned by (dt string);
create table dw.running (paid decimal(18,2)) partitioned by (dt string);
create table `报表`.`城市周报` (`城市` string, `销售额` decimal(18,2) comment '近七日销售额') partitioned by (dt string);
