create database if not exists ods;
create database if not exists dim;
create database if not exists dwd;
create database if not exists dws;
create database if not exists ads;
create database if not exists tmp;

create table dim.stations (station_id int, name string, district string, docks int);
create table dim.membership_h (rider_id int, plan string, start_date string, end_date string);

create table ods.rides (
  ride_id bigint, rider_id int, station_id int, minutes int, fare decimal(8,2), status string
) partitioned by (dt string);
create table ods.dock_counts (station_id int, bikes int, counted_on string) partitioned by (dt string);

create table dwd.trips (
  ride_id bigint, rider_id int, station_id int, district string, minutes int, fare decimal(8,2)
) partitioned by (dt string);

create table dws.station_day (
  station_id int, district string, trips bigint, fares decimal(18,2)
) partitioned by (dt string);
create table dws.rider_to_date (rider_id int, trips bigint, minutes bigint) partitioned by (dt string);

create table ads.district_week (district string, trips bigint, fares decimal(18,2)) partitioned by (dt string);
create table ads.members_by_plan (plan string, members bigint) partitioned by (dt string);
create table ads.station_features (station_id int, feature string, value string, as_of string);
