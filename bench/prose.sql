-- Turns the digests into sentences and JSON.
update comments set body = replace(replace('Thanks for the update, I will look at ticket # on Monday. Could we also ask Sam about the invoice (see $)?', '#', cast(id as char(7))), '$', substr(body, 1, 6));
update events set payload = replace(replace('{"event": "page_view", "path": "/projects/#/tasks?tab=open&sort=due", "requestId": "$", "agent": "Mozilla/5.0 (X11; Linux x86_64)"}', '#', cast(user_id as char(7))), '$', payload);
