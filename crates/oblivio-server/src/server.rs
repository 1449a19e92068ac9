//! The server as a whole: its routes, the worker inside it, and its end.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::BoxFuture;
use oblivio::server::ServerPolicy;
use oblivio::{Error, ErrorKind, Oblivio, WorkOptions};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use crate::app::{App, Served};
use crate::mail::Mailer;
use crate::{api, pages, settings};

/// Within the ten seconds that Docker leaves between SIGTERM and SIGKILL.
const LONGEST_ENDING: Duration = Duration::from_secs(8);
const BETWEEN_TIDYING: Duration = Duration::from_secs(60);

/// The API, the gate, the deletion page and the console, with the worker inside.
pub struct Server {
    app: App,
    has_worker: bool,
}

impl std::fmt::Debug for Server {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_tuple("Server").field(&self.app.oblivio).finish()
    }
}

impl Server {
    /// Reads the policy's settings and opens the state, which is made if there is none.
    pub async fn open(oblivio: Oblivio) -> Result<Self, Error> {
        Self::start(oblivio).await
    }

    /// The box keeps the code in this crate. That of an `async fn` is compiled again by each
    /// caller.
    fn start(oblivio: Oblivio) -> BoxFuture<'static, Result<Self, Error>> {
        Box::pin(async {
            let app = App::open(oblivio).await?;
            match app.oblivio.key_format().await {
                // The database may be starting too, and the gate fails closed meanwhile.
                Err(error) if error.kind() == ErrorKind::Failed => app.warn(error.to_string()),
                result => drop(result?),
            }
            Ok(Self { app, has_worker: true })
        })
    }

    /// Tries those of the server's settings whose variables are set. It connects to nothing.
    pub fn check(oblivio: &Oblivio) -> Result<(), Error> {
        let policy = ServerPolicy::of(oblivio);
        settings::check(&policy)?;
        match &policy.mail {
            Some(mail) if settings::are_set([&mail.url, &mail.from]) => {
                Mailer::smtp(mail, None).map(drop)
            }
            _ => Ok(()),
        }
    }

    /// Leaves the cases to a worker in another process.
    #[must_use]
    pub fn without_worker(self) -> Self {
        Self { has_worker: false, ..self }
    }

    /// Gives `logger` each request that could change something, and each that fails.
    #[must_use]
    pub fn on_request(mut self, logger: impl Fn(&Served) + Send + Sync + 'static) -> Self {
        self.app.logger = Box::new(logger);
        self
    }

    /// Gives `show` each mail's address, subject and text instead of sending it. For the demo.
    #[doc(hidden)]
    #[must_use]
    pub fn showing_mail(mut self, show: impl Fn(&str, &str, &str) + Send + Sync + 'static) -> Self {
        self.app.mailer = Some(Mailer::showing(show));
        self
    }

    /// Serves until `stop` completes, and then gives the requests and the mails under way eight
    /// seconds. If the worker meets what waiting cannot fix, such as a wrong encryption key, it
    /// ends with that error.
    pub async fn run(
        self,
        listener: TcpListener,
        stop: impl Future<Output = ()>,
    ) -> Result<(), Error> {
        let ending = CancellationToken::new();
        let mut serving = self.serve(listener, ending.clone());
        tokio::select! {
            () = stop => ending.cancel(),
            result = &mut serving => return result,
        }
        serving.await
    }

    fn serve(
        self,
        listener: TcpListener,
        ending: CancellationToken,
    ) -> BoxFuture<'static, Result<(), Error>> {
        Box::pin(async move {
            let app = Arc::new(self.app);
            let _end_worker_if_dropped = ending.clone().drop_guard();
            let worker = self.has_worker.then(|| {
                let (oblivio, ending) = (app.oblivio.clone(), ending.clone());
                tokio::task::spawn_blocking(move || work(&oblivio, ending))
            });
            let stop = async {
                tokio::select! {
                                    () = ending.cancelled() => {}
                                    () = tidy(&app) => {}
                () = pages::send_last_mails(&app) => {}
                                }
            };
            let router = api::router(&app).merge(pages::router(&app)).with_state(Arc::clone(&app));
            let warn_throttled = |detail| app.token_check.warn_throttled(detail);
            let serving = async {
                oblivio_http::serve((listener, router), app.settings.timeout, warn_throttled, stop)
                    .await;
                app.tasks.close();
                app.tasks.wait().await;
            };
            let overdue = async {
                ending.cancelled().await;
                tokio::time::sleep(LONGEST_ENDING).await;
            };
            tokio::select! {
                () = serving => {}
                () = overdue => app.warn("stopping with requests or mails that have not finished".to_owned()),
            }
            match worker {
                Some(worker) => worker.await.unwrap_or_else(|_| {
                    Err(Error::new(ErrorKind::Failed, "the worker has crashed"))
                }),
                None => Ok(()),
            }
        })
    }
}

/// On a runtime of its own, since a large erasure computes for longer than the gate may wait.
fn work(oblivio: &Oblivio, ending: CancellationToken) -> Result<(), Error> {
    let _end_server = ending.clone().drop_guard();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|error| {
        Error::new(ErrorKind::Failed, format!("cannot start the worker: {error}"))
    })?;
    runtime.block_on(oblivio.work(&WorkOptions::default(), ending.cancelled())).map(drop)
}

async fn tidy(app: &App) {
    loop {
        app.limits.tidy();
        if let Err(error) = app.state.drop_expired_tickets().await {
            app.warn(error.to_string());
        }
        tokio::time::sleep(BETWEEN_TIDYING).await;
    }
}
