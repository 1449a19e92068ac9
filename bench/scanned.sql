-- The columns that the scan reads, one query to a line.
select email, name, username, phone, street, last_ip, password, stripe_customer_id, backup_email from users;
select body from posts;
select body from comments;
select payload from events;
select title from tasks;
