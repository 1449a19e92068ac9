//! The recipes in `examples/`, as they are committed but for their ports, on a real `oblivio serve`.

mod django;
mod express;
mod fixture;
mod nginx;
mod screen;
