//! Repeats cached lookups against the API server, so that `kubectl apply -f dir/` cannot race the
//! watches. The reads are shared between reviews, and bounded in rate, number and bytes.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use futures::future::{BoxFuture, WeakShared};
use futures::{FutureExt, TryFutureExt};
use http_body_util::BodyExt;
use hyper::StatusCode;
use kube::api::{GetParams, ListParams};
use kube::core::{ObjectList, Request};
use parking_lot::Mutex;
use tokio::sync::Semaphore;
use tokio::time::Instant;

use super::client::cause_of;
use super::discovery::Discovery;
use super::limiter::RateLimit;
use super::raw::{Raw, url_path};
use super::watch::page_size;
use crate::cluster::{CustomKind, Entry, Read, Retained, SAMPLE_SIZE, SAMPLED, Verb};
use crate::k8s::{Kind, kind};

/// Any read may buffer this many bytes of its answer.
const SMALL_ANSWER: usize = 256 << 10;
/// An answer above [`SMALL_ANSWER`] first waits for the one permit of its purpose. One above this size fails.
const LARGE_ANSWER: usize = 8 << 20;
/// How many reads of kinds such as ConfigMap may be under way for one purpose. While a read waits for
/// `large_answers`, its connection buffers over 1 MiB more.
const BULKY_READS: usize = 8;

/// What a read is for. Each purpose has limits of its own, so warnings cannot use up the reads that denials need.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Purpose {
    /// Also a repair, and a read that decides whether there is a finding at all.
    Denial,
    Warning,
}

/// The objects that a read returned, or why it failed.
pub type Answer = Result<Arc<[Arc<Entry>]>, String>;

pub struct Confirmer {
    reader: Arc<Reader>,
    /// The latest read of each sort that some review still waits for.
    pending: Mutex<HashMap<(Read, Purpose), Pending>>,
}

struct Pending {
    answer: WeakShared<BoxFuture<'static, Answer>>,
    /// Unset while it waits for the limits.
    sent: Arc<OnceLock<Instant>>,
}

struct Reader {
    client: kube::Client,
    discovery: Discovery,
    retained: Retained,
    for_denials: Limits,
    for_warnings: Limits,
}

struct Limits {
    rate: RateLimit,
    reads: Semaphore,
    bulky_reads: Semaphore,
    large_answers: Semaphore,
}

impl Confirmer {
    pub(super) fn new(client: kube::Client, discovery: Discovery, retained: Retained) -> Self {
        let limits = |per_second: f64, at_once: usize| Limits {
            rate: RateLimit::new(per_second, 500.0),
            reads: Semaphore::new(at_once),
            bulky_reads: Semaphore::new(BULKY_READS),
            large_answers: Semaphore::new(1),
        };
        let reader =
            Reader { client, discovery, retained, for_denials: limits(200.0, 32), for_warnings: limits(50.0, 16) };
        Self { reader: Arc::new(reader), pending: Mutex::default() }
    }

    /// Joins an equal read if that is sent after `arrival`, since only then does it see every write that came before
    /// the review. The caller sets the deadline; a read ends when its last caller gives up.
    pub fn fetch(&self, read: &Read, purpose: Purpose, arrival: Instant) -> impl Future<Output = Answer> + use<> {
        let mut pending = self.pending.lock();
        pending.retain(|_, read| read.answer.upgrade().is_some());
        let key = (read.clone(), purpose);
        let is_fresh = |read: &&Pending| read.sent.get().is_none_or(|sent| *sent >= arrival);
        if let Some(answer) = pending.get(&key).filter(is_fresh).and_then(|read| read.answer.upgrade()) {
            return answer;
        }
        let sent = Arc::new(OnceLock::new());
        let answer = self.reader.clone().read(read.clone(), purpose, sent.clone()).boxed().shared();
        pending.extend(answer.downgrade().map(|answer| (key, Pending { answer, sent })));
        answer
    }
}

impl Reader {
    async fn read(self: Arc<Self>, read: Read, purpose: Purpose, sent: Arc<OnceLock<Instant>>) -> Answer {
        let limits = if purpose == Purpose::Denial { &self.for_denials } else { &self.for_warnings };
        let is_named_badly = matches!(&read.verb, Verb::Get(name) if !is_path_segment(name));
        if is_named_badly || !is_path_segment(&read.namespace) {
            return Ok(Arc::default());
        }
        let _bulky_permit = match read.kind.may_reach_a_megabyte() {
            true => Some(limits.bulky_reads.acquire().await.map_err(|error| error.to_string())?),
            false => None,
        };
        let _permit = limits.reads.acquire().await.map_err(|error| error.to_string())?;
        limits.rate.acquire().await;
        sent.get_or_init(Instant::now);
        let collection = || Request::new(url_path(self.discovery.last_served(read.kind), &read.namespace));
        let digest = |raw: Raw| Arc::new(Entry::of(&raw.into_object(read.kind), &self.retained));
        let entries: Vec<Arc<Entry>> = match &read.verb {
            Verb::Get(name) => {
                let request = collection().get(name, &GetParams::default());
                self.send(request, limits, digest).await?.into_iter().collect()
            }
            Verb::List(selector) => {
                let mut parameters = ListParams::default().limit(page_size(read.kind)).labels(selector);
                let mut entries = Vec::new();
                loop {
                    let take_page = |page: ObjectList<Raw>| {
                        entries.extend(page.items.into_iter().map(digest));
                        page.metadata.continue_.filter(|token| !token.is_empty())
                    };
                    let next = self.send(collection().list(&parameters), limits, take_page).await?.flatten();
                    match next {
                        None => break entries,
                        Some(_) if entries.len() >= most_listed(read.kind, purpose) => return Err(too_many(read.kind)),
                        Some(token) => parameters.continue_token = Some(token),
                    }
                    limits.rate.acquire().await;
                }
            }
            Verb::Sample(kind) => self.sample(kind, limits).await?,
        };
        Ok(entries.into())
    }

    async fn sample(&self, kind: &CustomKind, limits: &Limits) -> Result<Vec<Arc<Entry>>, String> {
        let CustomKind { group, version, plural, .. } = kind;
        // An empty group would be the core one, which holds Secrets.
        if ![group, version, plural].iter().all(|part| !part.is_empty() && is_path_segment(part)) {
            return Err("the definition names no resource".to_owned());
        }
        let parameters = ListParams::default().limit(SAMPLE_SIZE as u32);
        let request = Request::new(format!("/apis/{group}/{version}/{plural}")).list_metadata(&parameters);
        let digest = |raw: Raw| Arc::new(Entry::of(&raw.into_object(&SAMPLED), &Retained::default()));
        let page = self.send(request, limits, |page: ObjectList<Raw>| page.items.into_iter().map(digest).collect());
        page.await?.ok_or_else(|| "the API server does not have the resource".to_owned())
    }

    /// `None` for a 404. `digest` runs while the answer still counts against the limits.
    async fn send<Body: serde::de::DeserializeOwned, T>(
        &self,
        request: Result<hyper::Request<Vec<u8>>, kube::core::request::Error>,
        limits: &Limits,
        digest: impl FnOnce(Body) -> T,
    ) -> Result<Option<T>, String> {
        let request = request.map_err(|error| error.to_string())?;
        let send = || self.client.send(request.clone().map(Into::into));
        // A connection from the pool may be closing at this moment, and the second attempt gets another.
        let response = send().or_else(|_| send()).await.map_err(|error| cause_of(&error))?;
        let (head, mut body) = response.into_parts();
        let (mut bytes, mut large_permit) = (Vec::new(), None);
        while let Some(frame) = body.frame().await {
            let Ok(data) = frame.map_err(|error| cause_of(&error))?.into_data() else { continue };
            if bytes.len() + data.len() > LARGE_ANSWER {
                return Err(format!("the answer is larger than {} MiB", LARGE_ANSWER >> 20));
            }
            if bytes.len() + data.len() > SMALL_ANSWER && large_permit.is_none() {
                large_permit = Some(limits.large_answers.acquire().await);
            }
            bytes.extend_from_slice(&data);
        }
        match head.status {
            StatusCode::OK => serde_json::from_slice(&bytes).map(digest).map(Some).map_err(|error| error.to_string()),
            StatusCode::NOT_FOUND => Ok(None),
            status => Err(format!("the API server answered {status}")),
        }
    }
}

/// How many objects one review may list. A warning gets one page; Nodes and Pods are ten times a volume's size.
pub fn most_listed(kind: &Kind, purpose: Purpose) -> usize {
    match purpose {
        Purpose::Warning => page_size(kind) as usize,
        Purpose::Denial if kind == &kind::PV || kind == &kind::PVC => 10_000,
        Purpose::Denial => 1_000,
    }
}

pub fn too_many(kind: &Kind) -> String {
    format!("there are too many {} to list for one review", kind.plural)
}

/// Names come from objects that may not have been validated yet, and they go into a URL. A name that fails this is
/// taken as absent. Of stored objects only those with free-form names, such as roles, can have `?` or `#`.
fn is_path_segment(name: &str) -> bool {
    !matches!(name, "." | "..") && !name.contains(['/', '%', '?', '#'])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_reach_another_path() {
        assert!(is_path_segment("system:aggregate-to-view"));
        assert!(["../secrets/x", "..", "a?watch=1", "a%2Fb"].iter().all(|name| !is_path_segment(name)));
    }
}
