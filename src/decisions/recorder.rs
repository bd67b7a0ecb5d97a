//! Takes decisions off the request path through a bounded queue, and writes them to the cluster in the background.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use jiff::Timestamp;
use parking_lot::Mutex;
use tokio::sync::{Notify, mpsc, oneshot};
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

use super::events::{self, Target};
use super::store::Store;
use super::tally::{Key, Row, Seen, Tally};
use crate::finding::{Disposition, Finding};
use crate::json::Text;
use crate::k8s::{Object, Request};
use crate::wording::{is_plain, is_unprintable};

const QUEUE_LENGTH: usize = 8192;
/// The first write after a quiet time waits only for the rest of one apply.
const FIRST_WAIT: Duration = Duration::from_secs(2);
const WRITE_INTERVAL: Duration = Duration::from_secs(60);
/// What the shipped grace period leaves after the shutdown delay and a quick drain.
const LAST_WRITE_TIMEOUT: Duration = Duration::from_secs(19);
/// In characters. Only a role's or a user's name can be longer.
const LONGEST_NAME: usize = 253;
const LONGEST_MESSAGE: usize = 400;
/// The API server cuts a `generateName` to this length.
const LONGEST_GENERATED_PREFIX: usize = 58;

/// Where decisions go.
pub struct Sinks {
    pub tally: Option<Store>,
    pub events: Option<kube::Client>,
}

#[derive(Default)]
pub struct Losses {
    pub failed_writes: AtomicU64,
    pub dropped_events: AtomicU64,
    /// Decisions that met a full queue since the last write.
    uncounted: AtomicU64,
}

/// The sending side, which the request path uses. It never waits.
pub struct Recorder {
    tally: Option<mpsc::Sender<Row>>,
    events: Option<events::Queue>,
    pub losses: Arc<Losses>,
}

/// The background work.
pub struct Recording(Option<(oneshot::Sender<()>, JoinHandle<()>)>);

impl Recorder {
    pub fn start(Sinks { tally, events }: Sinks) -> (Self, Recording) {
        let losses = Arc::new(Losses::default());
        let events = events.map(|client| events::Queue::start(client, losses.clone()));
        let start_writer = |store| {
            let ((sender, queue), (stop, stopped)) = (mpsc::channel(QUEUE_LENGTH), oneshot::channel());
            let writer = Writer { store, unacknowledged: None, losses: losses.clone(), is_failing: false };
            (sender, (stop, tokio::spawn(writer.run(queue, stopped))))
        };
        let (tally, writer) = tally.map(start_writer).unzip();
        (Self { tally, events, losses }, Recording(writer))
    }

    /// `decided` has the most severe first.
    pub fn record<'a>(&self, request: &Request, decided: impl Iterator<Item = (Disposition, &'a Finding)>) {
        let mut recorded: Vec<(Disposition, &str)> = Vec::new();
        for (outcome, finding) in decided {
            // The real request follows a server-side dry run, and is counted then. After a denial it never comes.
            if request.is_dry_run() && outcome != Disposition::Denied || recorded.contains(&(outcome, &finding.rule)) {
                continue;
            }
            recorded.push((outcome, &finding.rule));
            let row = row_of(request, outcome, finding);
            if let Some(events) = &self.events
                && let Some(target) = Target::of(request, outcome)
            {
                events.offer(target, &row);
            }
            if self.tally.as_ref().is_some_and(|queue| queue.try_send(row).is_err()) {
                self.losses.uncounted.fetch_add(1, Relaxed);
            }
        }
    }
}

impl Recording {
    /// Writes what has not been written yet.
    pub async fn finish(self) {
        let Some((stop, writer)) = self.0 else { return };
        drop(stop);
        if timeout(LAST_WRITE_TIMEOUT, writer).await.is_err() {
            tracing::warn!(cause = "the API server did not answer in time", "decisions not written");
        }
    }
}

fn row_of(request: &Request, outcome: Disposition, finding: &Finding) -> Row {
    let object = &request.object;
    let name = generated_prefix(object).unwrap_or(object.name());
    // The options of an exec have no name.
    let name = if name.is_empty() { request.field("name").text() } else { name };
    let short = |text: &str| clipped(text, LONGEST_NAME);
    let key = Key {
        outcome,
        rule: finding.rule.clone(),
        namespace: Some(short(object.namespace())),
        kind: Some(short(object.kind_name())),
        name: Some(short(name)),
        name_is_prefix: generated_prefix(object).is_some() || name.chars().nth(LONGEST_NAME).is_some(),
        operation: request.operation.name().into(),
        user: Some(short(&request.user.0)),
    };
    let now = Timestamp::from_second(Timestamp::now().as_second()).unwrap_or_default();
    Row { key, seen: Seen { count: 1, first: now, last: now, message: message_of(finding) } }
}

fn message_of(Finding { message, repair, .. }: &Finding) -> String {
    let whole = match repair {
        // A custom mutation has no message of its own.
        Some(repair) => format!("Change: {}. {message}", repair.description),
        None => message.clone(),
    };
    let ellipsis = if whole.chars().nth(LONGEST_MESSAGE).is_some() { "..." } else { "" };
    clipped(whole.trim_end(), LONGEST_MESSAGE).into_string() + ellipsis
}

/// Objects with generated names share one row, which the next such object matches too.
fn generated_prefix(object: &Object) -> Option<&str> {
    let prefix = object.metadata().get("generateName").non_empty()?;
    Some(&prefix[..prefix.floor_char_boundary(LONGEST_GENERATED_PREFIX)]).filter(|kept| object.name().starts_with(kept))
}

fn clipped(text: &str, most: usize) -> Text {
    if text.len() <= most && is_plain(text) {
        return text.into();
    }
    text.chars().take(most).map(|character| if is_unprintable(character) { '?' } else { character }).collect()
}

struct Writer {
    store: Store,
    /// A batch that may or may not have been stored. It is sent again as it is, under the same id.
    unacknowledged: Option<(u32, Tally)>,
    losses: Arc<Losses>,
    is_failing: bool,
}

impl Writer {
    async fn run(mut self, mut queue: mpsc::Receiver<Row>, stopped: oneshot::Receiver<()>) {
        let (pending, has_news) = (Mutex::new(Tally::default()), Notify::new());
        let collect = async {
            while let Some(row) = queue.recv().await {
                pending.lock().add(row);
                has_news.notify_one();
            }
        };
        let write = async {
            let prepared = self.store.prepare().await;
            self.report(prepared);
            loop {
                if self.unacknowledged.is_none() && pending.lock().is_empty() {
                    has_news.notified().await;
                    sleep(FIRST_WAIT).await;
                } else {
                    self.write(&pending).await;
                    sleep(WRITE_INTERVAL).await;
                }
            }
        };
        tokio::select! {
            () = collect => {}
            () = write => {}
            _ = stopped => {}
        }
        while let Ok(row) = queue.try_recv() {
            pending.lock().add(row);
        }
        while (self.unacknowledged.is_some() || !pending.lock().is_empty()) && self.write(&pending).await {}
    }

    /// Sends one batch, and returns whether it was stored.
    async fn write(&mut self, pending: &Mutex<Tally>) -> bool {
        let (id, batch) = self.unacknowledged.get_or_insert_with(|| {
            let mut batch = std::mem::take(&mut *pending.lock());
            batch.uncounted += self.losses.uncounted.swap(0, Relaxed);
            (RandomState::new().hash_one(Timestamp::now()) as u32, batch)
        });
        let added = self.store.add(*id, batch).await;
        self.report(added);
        self.unacknowledged.take_if(|_| !self.is_failing).is_some()
    }

    /// Logs only the first of a run of failures.
    fn report(&mut self, result: Result<(), super::store::Error>) {
        let was_failing = std::mem::replace(&mut self.is_failing, result.is_err());
        self.losses.failed_writes.fetch_add(self.is_failing.into(), Relaxed);
        match result {
            Err(cause) if !was_failing => tracing::warn!(cause = cause.to_string(), "decisions not written"),
            Ok(()) if was_failing => tracing::info!("decisions written again"),
            _ => {}
        }
    }
}
