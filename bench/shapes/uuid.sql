-- Run after bench/schema.sql: gives every table but the accounts' random UUIDs for keys.
alter table comments drop constraint comments_post_id_fkey;
alter table likes drop constraint likes_comment_id_fkey;
alter table posts alter id type uuid using md5('p' || id)::uuid;
alter table comments alter id type uuid using md5('c' || id)::uuid, alter post_id type uuid using md5('p' || post_id)::uuid;
alter table likes alter id type uuid using md5('l' || id)::uuid, alter comment_id type uuid using md5('c' || comment_id)::uuid;
alter table events alter id type uuid using md5('e' || id)::uuid;
alter table comments add foreign key (post_id) references posts;
alter table likes add foreign key (comment_id) references comments;
