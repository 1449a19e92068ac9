-- Gives each user a trace of every kind, in SQL that all three databases read.
alter table users add column username varchar(80);
alter table users add column phone varchar(80);
alter table users add column street varchar(80);
alter table users add column last_ip varchar(80);
alter table users add column password varchar(80);
alter table users add column stripe_customer_id varchar(80);
alter table users add column backup_email varchar(80);
update users set username = cast(1000000+id as char(7));
update users set phone = replace('+44 770 #','#',username),
  password = replace('pbkdf2_sha256$#$c2FsdGVkIGhhc2g#','#',username),
  stripe_customer_id = replace('cus_Nf#x','#',username),
  last_ip = replace(replace('44.7.a.b','a',cast(round((id-id%200)/200) as char(3))),'b',cast(id%200 as char(3)));
update users set username = replace(replace(replace(replace(replace(username,'0','ba'),'1','ke'),'2','li'),'3','mo'),'4','nu');
update users set username = replace(replace(replace(replace(replace(username,'5','ra'),'6','se'),'7','ti'),'8','vo'),'9','zu');
update users set name = replace('Ann #','#',username), street = replace('12 # Road','#',username),
  backup_email = replace('#@example.org','#',username);
