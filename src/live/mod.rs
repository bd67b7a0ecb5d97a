//! Everything that reads a real cluster: the client, the watches, and confirming reads.

mod client;
mod client_certificate;
mod confirm;
mod discovery;
mod limiter;
mod listing;
mod openapi;
mod own_object;
mod prompt_release;
mod raw;
mod recent;
mod version;
mod watch;

use std::sync::Arc;

use parking_lot::{RwLock, RwLockReadGuard};
use tokio::task::JoinSet;

pub use client::{cause_of, connect, in_cluster};
pub use confirm::{Confirmer, Purpose, most_listed, too_many};
pub use limiter::RateLimit;
pub use listing::{ListFailure, Lister};
pub use own_object::name_and_release;

use self::discovery::Discovery;
use self::recent::RecentWrites;
use self::watch::Watches;
use crate::cluster::{Event, Index, Patch, WhyUnknown};
use crate::engine::Plan;
use crate::k8s::{Kind, Operation, Request};

/// The index that the webhook judges against. Its watches end when it is dropped.
pub struct ClusterView {
    index: Arc<RwLock<Index>>,
    watched: Vec<&'static Kind>,
    recent: RecentWrites,
    confirmer: Option<Confirmer>,
    _watches: JoinSet<()>,
}

pub struct KindHealth {
    pub kind: &'static Kind,
    pub synced: bool,
    pub objects: usize,
}

impl ClusterView {
    /// State that never changes and is believed as it stands.
    pub fn fixed(index: Index) -> Self {
        Self {
            index: Arc::new(RwLock::new(index)),
            watched: Vec::new(),
            recent: RecentWrites::default(),
            confirmer: None,
            _watches: JoinSet::new(),
        }
    }

    /// Starts one watch for each kind that the plan needs.
    pub fn watch(client: kube::Client, plan: &Plan) -> Self {
        let watched: Vec<&'static Kind> = plan.needs.iter().copied().collect();
        let mut index = plan.index(false);
        watched.iter().for_each(|kind| index.apply(Event::Lost(kind, WhyUnknown::NotSynced)));
        let shared = Watches {
            client: client.clone(),
            discovery: Discovery::new(client.clone()),
            retained: index.retained().clone(),
            index: Arc::new(RwLock::new(index)),
            recent: RecentWrites::default(),
        };
        let mut watches: JoinSet<()> = watched.iter().map(|kind| shared.clone().follow(kind)).collect();
        let Watches { discovery, retained, index, recent, .. } = shared;
        watches.spawn(version::follow(client.clone(), index.clone()));
        Self { index, watched, recent, confirmer: Some(Confirmer::new(client, discovery, retained)), _watches: watches }
    }

    /// Lets later reviews see an admitted write until its watch delivers it.
    pub fn admitted(&self, request: &Request) {
        let object = &request.object;
        let (kind, namespace, name) = (object.kind(), object.namespace(), object.name());
        if !self.watched.contains(&kind) || request.is_dry_run() {
            return;
        }
        let patch = match (request.operation, &request.old) {
            (Operation::Delete, _) => Patch::remove(kind, namespace, name),
            // Neither an update that changes nothing nor a create of a name that is taken makes a watch event.
            (Operation::Update, Some(old)) if old.json() != object.json() => Patch::write(self.index().digest(object)),
            (Operation::Create, _) if !self.is_stored(kind, namespace, name) => {
                Patch::write(self.index().digest(object))
            }
            _ => return,
        };
        self.recent.record(patch, request.old.as_ref().unwrap_or(object));
    }

    fn is_stored(&self, kind: &Kind, namespace: &str, name: &str) -> bool {
        let recent = self.recent();
        match recent.iter().find(|patch| patch.is_for(kind, namespace, name)) {
            Some(patch) => patch.entry().is_some(),
            None => self.index().get(kind, namespace, name).is_some(),
        }
    }

    /// The admitted writes that the index lacks. Take them before [`ClusterView::index`].
    pub fn recent(&self) -> Vec<Patch> {
        self.recent.patches()
    }

    /// Hold this for one evaluation, so that it sees one state.
    pub fn index(&self) -> RwLockReadGuard<'_, Index> {
        self.index.read()
    }

    pub fn confirmer(&self) -> Option<&Confirmer> {
        self.confirmer.as_ref()
    }

    /// Whether each kind's first listing has ended, well or badly. It stays true: a kind that is
    /// lost later is unknown, and the webhook goes on answering.
    pub fn is_synced(&self) -> bool {
        let index = self.index();
        self.watched.iter().all(|kind| index.gap(kind) != Some(WhyUnknown::NotSynced))
    }

    pub fn health(&self) -> Vec<KindHealth> {
        let index = self.index();
        let health =
            |kind: &&'static Kind| KindHealth { kind, synced: index.gap(kind).is_none(), objects: index.count(kind) };
        self.watched.iter().map(health).collect()
    }
}
