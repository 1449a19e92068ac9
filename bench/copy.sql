-- The columns that the scan reads.
copy users (email, name) to stdout;
copy posts (body) to stdout;
copy comments (body) to stdout;
copy events (payload) to stdout;
copy tasks (title) to stdout;
