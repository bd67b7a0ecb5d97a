//! Keeps one kind in the index current.

use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::StreamExt;
use kube::runtime::watcher;
use parking_lot::RwLock;

use super::client::{SILENCE_LIMIT, cause_of};
use super::discovery::{self, Discovery};
use super::prompt_release::PromptRelease;
use super::raw::{api, why_unknown};
use super::recent::RecentWrites;
use crate::cluster::{Entry, Event, Index, Retained, WhyUnknown};
use crate::k8s::{Kind, kind};
use crate::wording::root_cause;

const FIRST_RETRY: Duration = Duration::from_millis(250);
const LAST_RETRY: Duration = Duration::from_secs(10);
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(60);
/// The API server ends each watch after this long, so a healthy connection is never silent for [`SILENCE_LIMIT`].
const WATCH_SECONDS: u32 = SILENCE_LIMIT.as_secs() as u32 - 4;

/// What the watches of all kinds share.
#[derive(Clone)]
pub struct Watches {
    pub client: kube::Client,
    pub discovery: Discovery,
    pub index: Arc<RwLock<Index>>,
    pub recent: RecentWrites,
    pub retained: Retained,
}

struct Failure {
    why: WhyUnknown,
    cause: String,
    /// The API server does not have the resource, or not any more.
    is_not_found: bool,
    /// How long the API server asked to be left alone.
    retry_after: Duration,
}

impl From<&kube::Error> for Failure {
    fn from(error: &kube::Error) -> Self {
        let is_not_found = matches!(error, kube::Error::Api(status) if status.code == 404);
        let seconds = match error {
            kube::Error::Api(status) => status.details.as_ref().map_or(0, |details| details.retry_after_seconds),
            _ => 0,
        };
        let retry_after = Duration::from_secs(seconds.into()).min(LONGEST_RETRY_AFTER);
        Self { why: why_unknown(error), cause: cause_of(error), is_not_found, retry_after }
    }
}

impl Watches {
    /// After any error the kind is unknown, and is listed afresh. The watcher could resume instead,
    /// but a resumed watch of a quiet kind gives no sign that it works again.
    pub async fn follow(self, kind: &'static Kind) {
        let mut pause = FIRST_RETRY;
        let mut is_reported = false;
        loop {
            let started = Instant::now();
            let failure = match self.wait_until_served(kind, &mut is_reported).await {
                Ok(served) => self.watch(kind, served, &mut is_reported).await,
                Err(error) => Failure::from(&error),
            };
            self.apply(Event::Lost(kind, failure.why)).await;
            let is_uninstalled = failure.is_not_found && kind.is_custom();
            if !is_uninstalled && !std::mem::replace(&mut is_reported, true) {
                let error = failure.cause;
                tracing::warn!(
                    kind = kind.distinct_name(),
                    error,
                    "watch lost; rules that read this kind are not checked"
                );
            }
            pause = if started.elapsed() > LAST_RETRY * 6 { FIRST_RETRY } else { (pause * 2).min(LAST_RETRY) };
            tokio::time::sleep(pause.max(failure.retry_after)).await;
        }
    }

    /// Until its definition is installed, a custom kind is known to have no objects.
    async fn wait_until_served(&self, kind: &'static Kind, is_reported: &mut bool) -> kube::Result<&'static Kind> {
        if !kind.is_custom() {
            return Ok(kind);
        }
        let mut is_emptied = false;
        loop {
            if let Some(served) = self.discovery.served(kind).await? {
                return Ok(served);
            }
            if !std::mem::replace(&mut is_emptied, true) {
                self.apply(Event::NotInstalled(kind)).await;
                *is_reported = false;
            }
            tokio::time::sleep(discovery::MAX_AGE).await;
        }
    }

    /// Lists and watches until something fails.
    async fn watch(&self, kind: &'static Kind, served: &'static Kind, is_reported: &mut bool) -> Failure {
        // All kinds are listed at once, so all but the most numerous take half pages.
        let page = if kind == &kind::POD { page_size(kind) } else { page_size(kind) / 2 };
        let config = watcher::Config::default().page_size(page).timeout(WATCH_SECONDS);
        let mut events = watcher(api(self.client.clone(), served, ""), config).boxed();
        let mut listing: Option<PromptRelease> = None;
        loop {
            let (raw, is_deleted) = match events.next().await {
                Some(Ok(watcher::Event::Apply(raw) | watcher::Event::InitApply(raw))) => (raw, false),
                Some(Ok(watcher::Event::Delete(raw))) => (raw, true),
                Some(Ok(watcher::Event::Init)) => {
                    listing.get_or_insert_with(PromptRelease::begin);
                    self.apply(Event::ListStarted(kind)).await;
                    continue;
                }
                Some(Ok(watcher::Event::InitDone)) => {
                    self.apply(Event::ListDone(kind)).await;
                    listing = None;
                    if std::mem::take(is_reported) {
                        tracing::info!(kind = kind.distinct_name(), "watch recovered");
                    }
                    continue;
                }
                Some(Err(watcher::Error::InitialListFailed(error) | watcher::Error::WatchStartFailed(error))) => {
                    return Failure::from(&error);
                }
                ended => {
                    let cause = ended.and_then(Result::err).map(|error| root_cause(&error)).unwrap_or_default();
                    return Failure {
                        why: WhyUnknown::Broken,
                        cause,
                        is_not_found: false,
                        retry_after: Duration::ZERO,
                    };
                }
            };
            let object = raw.into_object(kind);
            self.apply(match is_deleted {
                true => Event::Delete { kind, namespace: object.namespace().into(), name: object.name().into() },
                false => Event::Apply(Entry::of(&object, &self.retained)),
            })
            .await;
            self.recent.delivered(&object);
        }
    }

    /// A writer that waits for the lock would hold up new readers while a huge review is judged, so it backs off.
    async fn apply(&self, event: Event) {
        const PATIENCE: Duration = Duration::from_micros(500);
        loop {
            if let Some(mut index) = self.index.try_write_for(PATIENCE) {
                return index.apply(event);
            }
            tokio::time::sleep(PATIENCE * 20).await;
        }
    }
}

/// A page is in memory whole.
pub(super) fn page_size(kind: &Kind) -> u32 {
    if kind.may_reach_a_megabyte() { 40 } else { 200 }
}
