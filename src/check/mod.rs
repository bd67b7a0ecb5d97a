//! The work of `plimsoll check`: reads manifests, judges them together, and repairs them on request.

mod batch;
mod context;
mod copies;
mod earlier;
mod fix;
mod held;
mod judging;
mod layers;
mod neighbours;
mod oversights;
mod placeholders;
mod schemas;
mod source_fixes;
mod victims;

use std::path::PathBuf;
use std::time::Duration;

use self::batch::Batch;
use self::context::Context;
pub use self::earlier::Baseline;
use self::earlier::Earlier;
use crate::connection::Connection;
use crate::engine::Engine;
use crate::k8s::Release;
use crate::report::Report;
use crate::source::{HelmOptions, Omission, RenderOptions, SourceError, survey};
use crate::wording::listed;

pub struct Options {
    pub paths: Vec<PathBuf>,
    /// For objects that name none.
    pub namespace: Option<String>,
    /// Values files for the charts among the paths.
    pub values: Vec<PathBuf>,
    /// Files that are context, and are not judged.
    pub state: Vec<PathBuf>,
    /// CustomResourceDefinitions and JSON schemas.
    pub schemas: Vec<PathBuf>,
    /// The earlier state, if only the change from it is to be judged.
    pub baseline: Option<Baseline>,
    /// Whether the paths and the state are the whole cluster.
    pub complete: bool,
    /// The cluster that supplies the rest of the context.
    pub cluster: Option<Connection>,
    pub repairs: Repairs,
    /// Whether the charts, kustomizations and GitOps roots in a folder are rendered.
    pub renders_found: bool,
    pub may_fetch: bool,
    pub render_timeout: Duration,
    pub release: Option<Release>,
    /// Whether what is left out is an error.
    pub fails_on_left_out: bool,
    /// The top of the repository.
    pub top: Option<PathBuf>,
}

/// A repair in a patch can uncover the same fault in its base.
const MOST_RENDERINGS_FOR_REPAIRS: usize = 3;

impl Options {
    fn rendering(&self, context: &Context) -> RenderOptions {
        let helm = HelmOptions { namespace: Some(context.namespace.clone()), values: self.values.clone() };
        let Self { renders_found, may_fetch, render_timeout: timeout, release, .. } = *self;
        RenderOptions { helm, renders_found, may_fetch, timeout, release, work_tree: None }
    }
}

/// What to do with the repairs that rules offer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Repairs {
    Mention,
    Preview,
    Write,
}

pub struct Outcome {
    pub report: Report,
    /// With [`Repairs::Preview`], a unified diff.
    pub diff: String,
}

pub fn run(options: &Options, engine: &Engine) -> Outcome {
    let mut report = Report::default();
    report.subject = listed(options.paths.iter().map(|path| path.display())).replace('`', "");
    if options.cluster.is_none() && !options.complete {
        report.context_advice = " Add --cluster to read them from a live cluster, or give them with --state PATH and \
                                 add --complete to say that there are no others.";
    }

    let mut context = Context::gather(options, &engine.plan(), &mut report);
    report.notes.extend(engine.config().notices_for_cluster(context.layers.index.release));
    let earlier =
        options.baseline.as_ref().map(|baseline| Earlier::read(baseline, options, engine, &mut context, &mut report));
    let earlier = match earlier.transpose() {
        Ok(earlier) => earlier,
        Err(error) => {
            report.errors.push(error);
            return Outcome { report, diff: String::new() };
        }
    };
    let mut paths = options.paths.clone();
    paths.retain(|path| !earlier.as_ref().is_some_and(|earlier| earlier.was_deleted(path)));
    let rendering = options.rendering(&context);
    let mut batch = Batch::new(engine, &mut context, survey(&paths, &rendering), earlier.as_ref());
    for _ in 0..MOST_RENDERINGS_FOR_REPAIRS {
        if options.repairs != Repairs::Write || !fix::apply_to_sources(&batch, &mut report) {
            break;
        }
        batch = Batch::new(engine, &mut context, survey(&paths, &rendering), earlier.as_ref());
    }
    let mut diff = String::new();
    match options.repairs {
        Repairs::Mention => {}
        Repairs::Preview => diff = fix::preview(&mut batch, &mut report),
        Repairs::Write => fix::apply(&mut batch, &mut report),
    }
    let mut all_files = batch.files.iter().chain(earlier.iter().flat_map(|earlier| &earlier.files));
    let is_explained =
        !batch.errors.is_empty() || batch.left_out.iter().any(|left_out| left_out.reason != Omission::NotRendered);
    if report.errors.is_empty() && !is_explained && all_files.all(|file| file.is_blank()) {
        report.errors.push(SourceError::general(format!("no Kubernetes object found in {}", report.subject)));
    }
    fix::advise(&batch, options.repairs != Repairs::Mention, &mut report);
    report.notes.extend(oversights::notes(&batch.files));
    let mut report = batch.record(report);
    if options.fails_on_left_out {
        let errors = report
            .left_out
            .iter()
            .map(|left_out| SourceError::in_file(&left_out.file, format!("is left out: {}", left_out.message)));
        report.errors.extend(errors);
    }
    if report.context_advice.is_empty() && !report.left_out.is_empty() {
        report.context_advice = " What was left out may hold them.";
    }
    report.finish(engine);
    Outcome { report, diff }
}
