drop table if exists result;
create table result (dealer_id string, dealer_code string, company_id string, feat_name string, feat_value string, dt string)
stored as orc;
