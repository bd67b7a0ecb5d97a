//! Denials that rest on other objects hold in a burst, and when the way to the API server is slow, lagging or dead.

use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::{
    ApiProxy, Client, ControlPlane, Faults, Response, Server, Webhook, eventually, free_port, http_get, within,
};

const VOLUMES: &str = "/api/v1/persistentvolumes";
const BURST: usize = 1000;
/// A correct claim follows this many faulty ones.
const FAULTY_IN_A_ROW: usize = 125;

/// Two Nodes, a class that refuses selectors, and a volume with the label `disk: one-node` on one of the Nodes.
fn cluster() -> ControlPlane {
    let plane = ControlPlane::api_only();
    plane.add_node("a", &[]);
    plane.add_node("b", &[]);
    let class = json!({
        "metadata": {"name": "local-path"},
        "provisioner": "rancher.io/local-path",
        "volumeBindingMode": "WaitForFirstConsumer",
    });
    plane.api().post("/apis/storage.k8s.io/v1/storageclasses", class).success();
    plane.api().post(VOLUMES, volume("one-node", &["a"])).success();
    plane
}

fn volume(disk: &str, nodes: &[&str]) -> Value {
    let term = json!({"matchExpressions": [{"key": "kubernetes.io/hostname", "operator": "In", "values": nodes}]});
    json!({
        "metadata": {"name": disk, "labels": {"disk": disk}},
        "spec": {
            "storageClassName": "local-path", "accessModes": ["ReadWriteOnce"], "capacity": {"storage": "1Gi"},
            "local": {"path": "/mnt/disk"}, "nodeAffinity": {"required": {"nodeSelectorTerms": [term]}},
        },
    })
}

fn create_claim(api: &mut Client, namespace: &str, disk: &str) -> Response {
    let spec = json!({
        "storageClassName": "local-path", "accessModes": ["ReadWriteOnce"],
        "resources": {"requests": {"storage": "1Gi"}}, "selector": {"matchLabels": {"disk": disk}},
    });
    let claims = format!("/api/v1/namespaces/{namespace}/persistentvolumeclaims");
    api.post(&claims, json!({"metadata": {"generateName": "data-"}, "spec": spec}))
}

/// The claim follows its volume with no pause.
#[track_caller]
fn a_correct_claim_is_admitted(api: &mut Client, namespace: &str) {
    let disk = format!("disk-{}", fastrand::u64(..));
    api.post(VOLUMES, volume(&disk, &["a", "b"])).success();
    let reply = create_claim(api, namespace, &disk).success();
    assert!(reply.warnings().is_empty(), "{reply:?}");
}

/// Even numbers have a volume on one Node of two, and odd ones have none.
#[track_caller]
fn a_faulty_claim_is_denied(api: &mut Client, namespace: &str, number: usize) {
    let faults = [("one-node", "[pvc-selector-node-uncovered]"), ("none", "[pvc-selector-unprovisionable]")];
    let (disk, rule) = faults[number % 2];
    let reply = create_claim(api, namespace, disk);
    assert!(reply.status == 403 && reply.body.contains(rule), "claim {number}: {reply:?}");
}

/// Shares the numbers below `count` out among clients that work at the same time.
fn from_clients(plane: &ControlPlane, clients: usize, count: usize, work: impl Fn(&mut Client, usize) + Sync) {
    thread::scope(|scope| {
        for first in 0..clients {
            let (mut api, work) = (plane.api(), &work);
            scope.spawn(move || (first..count).step_by(clients).for_each(|number| work(&mut api, number)));
        }
    });
}

#[test]
fn a_thousand_faulty_claims_are_all_denied_with_three_reads_each() {
    let plane = cluster();
    plane.namespace("crowded");
    from_clients(&plane, 4, 2000, |api, number| {
        let spec = json!({"containers": [{"name": "app", "image": "app:1"}]});
        api.post(
            "/api/v1/namespaces/crowded/pods",
            json!({"metadata": {"name": format!("pod-{number}")}, "spec": spec}),
        )
        .success();
    });
    let proxy = ApiProxy::start(&plane);
    let hook = Webhook::install_behind(&plane, &proxy, &[]);

    for (namespace, clients) in [("default", 1), ("default", 8), ("crowded", 1), ("crowded", 8)] {
        proxy.take_calls();
        from_clients(&plane, clients, BURST, |api, number| {
            a_faulty_claim_is_denied(api, namespace, number);
            if number % FAULTY_IN_A_ROW == 0 {
                a_correct_claim_is_admitted(api, namespace);
            }
        });
        let reads = proxy.take_calls();
        println!("{namespace}, {clients} at once: {} live reads for {BURST} denials", reads.len());
        let some: Vec<&str> = reads.iter().rev().take(12).map(|call| call.line.as_str()).collect();
        assert!(reads.len() <= 3 * (BURST + BURST / FAULTY_IN_A_ROW), "{} reads, such as {some:#?}", reads.len());
        assert!(reads.len() >= BURST / clients, "a denial must rest on a live read");
        assert!(reads.iter().all(|call| !call.line.contains("/pods")));
    }
    assert!(!hook.server.logs().contains("not confirmed"));
}

#[test]
fn denials_hold_when_the_api_server_lags_throttles_stalls_or_goes_silent() {
    let (plane, metrics) = (cluster(), free_port());
    let proxy = ApiProxy::start(&plane);
    let flags = ["--metrics-listen", &format!("127.0.0.1:{metrics}"), "--set", "configmap-missing=deny"];
    let hook = Webhook::install_behind(&plane, &proxy, &flags);

    two_objects_meet_before_the_watch_delivers_the_first(&plane, &proxy);
    retry_after_is_honoured(&plane, &proxy);
    a_slow_api_server_leaves_no_fault_unreported(&plane, &proxy, &hook.server, metrics);
    only_eight_config_maps_are_read_at_once(&plane, &proxy);
    silent_connections_are_noticed(&plane, &proxy, &hook.server, metrics);
}

fn metric(port: u16, series: &str) -> usize {
    let page = http_get(port, "/metrics").unwrap();
    page.lines().find_map(|line| line.strip_prefix(&format!("plimsoll_{series} "))).unwrap().parse().unwrap()
}

fn workload(name: &str, app: &str, container: Value) -> Value {
    let template = json!({"metadata": {"labels": {"app": app}}, "spec": {"containers": [container]}});
    json!({"metadata": {"name": name}, "spec": {"selector": {"matchLabels": {"app": app}}, "template": template}})
}

fn two_objects_meet_before_the_watch_delivers_the_first(plane: &ControlPlane, proxy: &ApiProxy) {
    let path = |group: &str, plural: &str| format!("/apis/{group}/namespaces/default/{plural}");
    let (deployments, budgets) = (path("apps/v1", "deployments"), path("policy/v1", "poddisruptionbudgets"));
    let (daemon_sets, ingresses) = (path("apps/v1", "daemonsets"), path("networking.k8s.io/v1", "ingresses"));
    let classes = "/apis/storage.k8s.io/v1/storageclasses".to_owned();

    let deployment = |name, app| (&deployments, workload(name, app, json!({"name": "app", "image": "app:1"})));
    let budget = |name: &str, app: &str| {
        (
            &budgets,
            json!({"metadata": {"name": name}, "spec": {"maxUnavailable": 1, "selector": {"matchLabels": {"app": app}}}}),
        )
    };
    let agent = |name| {
        let ports = json!([{"containerPort": 9100, "hostPort": 9100}]);
        (&daemon_sets, workload(name, name, json!({"name": "app", "image": "app:1", "ports": ports})))
    };
    let ingress = |name: &str| {
        let route =
            json!({"path": "/", "pathType": "Prefix", "backend": {"service": {"name": name, "port": {"number": 80}}}});
        let rules = json!([{"host": "shop.example.com", "http": {"paths": [route]}}]);
        (&ingresses, json!({"metadata": {"name": name}, "spec": {"ingressClassName": "nginx", "rules": rules}}))
    };
    let default_class = |name: &str| {
        let metadata = json!({"name": name, "annotations": {"storageclass.kubernetes.io/is-default-class": "true"}});
        (&classes, json!({"metadata": metadata, "provisioner": "disk.csi.example.com"}))
    };

    let mut api = plane.api();
    for (rule, objects) in [
        ("[pdb-overlap]", vec![deployment("web", "web"), budget("web-a", "web"), budget("web-b", "web")]),
        ("[pdb-overlap]", vec![budget("db-a", "db"), budget("db-b", "db"), deployment("db", "db")]),
        ("[workload-selector-overlap]", vec![deployment("api", "api"), deployment("worker", "api")]),
        ("[host-port-conflict]", vec![agent("exporter"), agent("agent")]),
        ("[ingress-route-duplicate]", vec![ingress("shop"), ingress("shop-next")]),
        ("[storageclass-default-duplicate]", vec![default_class("fast"), default_class("slow")]),
    ] {
        proxy.set(Faults { holds_watches: true, ..Faults::default() });
        let replies: Vec<Response> = objects.iter().map(|(path, object)| api.post(path, object)).collect();
        let reports = |reply: &Response| reply.body.contains(rule) || reply.warnings().concat().contains(rule);
        assert_eq!(replies.iter().position(reports), Some(replies.len() - 1), "{rule}: {replies:#?}");
        proxy.set(Faults::default());
    }

    proxy.set(Faults { holds_watches: true, ..Faults::default() });
    a_correct_claim_is_admitted(&mut api, "default");
    // The webhook admits this volume, but the API server does not store it.
    let mut refused = volume("refused", &["a", "b"]);
    refused["metadata"]["name"] = json!("one-node");
    assert_eq!(api.post(VOLUMES, refused).status, 409);
    assert_eq!(create_claim(&mut api, "default", "refused").status, 403);
    proxy.set(Faults::default());
}

fn retry_after_is_honoured(plane: &ControlPlane, proxy: &ApiProxy) {
    const CLASS: &str = "/storageclasses/local-path";
    proxy.take_calls();
    proxy.set(Faults { throttles: Some((CLASS, 2)), ..Faults::default() });
    a_faulty_claim_is_denied(&mut plane.api(), "default", 1);
    let times: Vec<Instant> =
        proxy.take_calls().iter().filter(|call| call.line.contains(CLASS)).map(|call| call.time).collect();
    assert_eq!(times.len(), 3);
    assert!(times.windows(2).all(|pair| pair[1] - pair[0] >= Duration::from_secs(2)), "{times:?}");
}

fn a_slow_api_server_leaves_no_fault_unreported(plane: &ControlPlane, proxy: &ApiProxy, server: &Server, metrics: u16) {
    proxy.set(Faults { delay: Duration::from_millis(300), ..Faults::default() });
    from_clients(plane, 8, 40, |api, number| a_faulty_claim_is_denied(api, "default", number));

    // Longer than any review may wait. There are more clients than reads may be under way.
    proxy.set(Faults { delay: Duration::from_secs(60), ..Faults::default() });
    from_clients(plane, 40, 40, |api, number| {
        let warnings = create_claim(api, "default", ["one-node", "none"][number % 2]).success().warnings().concat();
        assert!(warnings.contains("[pvc-selector-") && warnings.contains("it could not be confirmed"), "{warnings}");
    });
    assert_eq!(metric(metrics, "unconfirmed_denials_total"), 40);
    server.wait_for_log("denial not confirmed");

    proxy.set(Faults::default());
    a_faulty_claim_is_denied(&mut plane.api(), "default", 1);
}

fn only_eight_config_maps_are_read_at_once(plane: &ControlPlane, proxy: &ApiProxy) {
    let sources: Vec<Value> = (0..12).map(|n| json!({"configMapRef": {"name": format!("absent-{n}")}})).collect();
    let deployment = workload("many", "many", json!({"name": "app", "image": "app:1", "envFrom": sources}));
    let delay = Duration::from_secs(1);
    proxy.set(Faults { delay, ..Faults::default() });
    assert_eq!(plane.api().post("/apis/apps/v1/namespaces/default/deployments", deployment).status, 403);
    proxy.set(Faults::default());
    let times: Vec<Instant> =
        proxy.calls().iter().filter(|call| call.line.contains("/configmaps/absent-")).map(|call| call.time).collect();
    assert_eq!(times.len(), 12);
    assert!(times[8] >= times[0] + delay, "the ninth read did not wait for an answer: {times:?}");
}

fn silent_connections_are_noticed(plane: &ControlPlane, proxy: &ApiProxy, server: &Server, metrics: u16) {
    let cached_volumes = || metric(metrics, r#"cache_objects{kind="PersistentVolume"}"#);
    let stored_volumes = || plane.get(VOLUMES).unwrap()["items"].as_array().unwrap().len();
    eventually("the view to be current", || cached_volumes() == stored_volumes());
    let logged = server.logs().len();

    proxy.set(Faults { silent_since: Some(Instant::now()), ..Faults::default() });
    plane.api().post(VOLUMES, volume("unseen", &["a", "b"])).success();
    let volumes = stored_volumes();
    within(Duration::from_secs(45), "the silence to be noticed", || {
        let is_lost = |line: &str| line.contains("watch lost") && line.contains(r#""PersistentVolume""#);
        server.logs()[logged..].lines().any(is_lost) || cached_volumes() == volumes
    });
    eventually("the view to recover", || {
        let page = http_get(metrics, "/metrics").unwrap();
        page.lines().filter(|line| line.starts_with("plimsoll_cache_synced")).all(|line| line.ends_with(" 1"))
            && cached_volumes() == volumes
    });
    from_clients(plane, 8, 16, |api, number| a_faulty_claim_is_denied(api, "default", number));
    create_claim(&mut plane.api(), "default", "unseen").success();
}
