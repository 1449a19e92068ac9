//! `serve`.

use std::net::Ipv4Addr;

use oblivio::Oblivio;
use oblivio_http::termination;
use oblivio_server::Server;
use serde_json::json;
use tokio::net::TcpListener;

use crate::args::{DEFAULT_ADDRESS, Serve};
use crate::context::Context;
use crate::exit::{BadInput, Exit};
use crate::output::Output;

pub async fn run(context: &Context, args: Serve) -> anyhow::Result<Exit> {
    let (output, stop) = (context.output, termination()?);
    let mut stop = std::pin::pin!(stop);
    let oblivio = Oblivio::open(&context.policy)?;
    let listener = listen(&args.listen).await?;
    let url = format!("http://{}", listener.local_addr()?);
    let server = tokio::select! {
        server = open(oblivio, output) => server?,
        () = &mut stop => return Ok(Exit::Done),
    };
    let server = if args.no_worker { server.without_worker() } else { server };
    output.result(&json!({ "url": url }), || {
        format!("Serving on {url}. The console is at {url}/console.")
    });
    server.run(listener, stop).await?;
    Ok(Exit::Done)
}

/// A server that logs to standard error.
pub async fn open(oblivio: Oblivio, output: Output) -> anyhow::Result<Server> {
    let server = Server::open(oblivio.on_notice(move |notice| output.log(notice))).await?;
    Ok(server.on_request(move |served| output.log_request(served)))
}

pub async fn listen(address: &str) -> Result<TcpListener, BadInput> {
    let listener = match address.trim().trim_start_matches(':').parse() {
        Ok(port) => TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await,
        Err(_) => TcpListener::bind(address.trim()).await,
    };
    listener.map_err(|error| {
        BadInput(format!(
            "cannot listen on {address}: {error}; give --listen a free port, as in \
             {DEFAULT_ADDRESS}"
        ))
    })
}
