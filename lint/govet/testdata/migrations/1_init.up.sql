create table users (id bigint primary key, name text, team_id bigint);
create table teams (id bigint primary key, name text, is_deleted boolean);
create table logs (id bigint primary key, line text);
